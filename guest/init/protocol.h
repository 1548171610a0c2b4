/*
 * The protocol between the launcher and the guest's init
 *
 * They communicate over one virtio serial port.  Each message is a type byte, a
 * 32-bit big-endian length, and a payload of that length.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PROTOCOL_H
#define VPMU_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>

#define CHANNEL_PORT_NAME "vpmu"

/*
 * init's only argument when a launcher is connected.  It has no leading dash,
 * because the sparc kernel would parse that as one of its own options.
 */
#define CHANNEL_ARGUMENT "vpmu-channel"

/* Without a launcher, this kernel parameter gives the umask in octal. */
#define UMASK_VARIABLE "vpmu_umask"

/* Kernel parameters for --network and for --repeatable's lockstep port. */
#define NETWORK_VARIABLE  "vpmu_network"
#define LOCKSTEP_VARIABLE "vpmu_lockstep"

/*
 * Marker files that precede and follow the user's initrd.  The second is
 * missing if Linux fails to unpack the initrd.
 */
#define INITRD_BEGUN ".vpmu/initrd-begun"
#define INITRD_ENDED ".vpmu/initrd-ended"

/* The tags of the shared directories. */
#define SHARE_CWD      "cwd"
#define SHARE_HOST     "host"
#define SHARE_SYSROOT  "sysroot"
#define SHARE_TMP      "tmp"
#define SHARE_TOOLS    "tools"
#define SHARE_MODULES  "modules"
#define SHARE_PACKAGES "packages"
#define SHARE_BUILD_IDS "build-ids"

/* The tag format of the --share directories, which are numbered from 1. */
#define SHARE_MORE "share%u"
#define MAX_SHARES 16

/*
 * "perf STATUS_OPTION COMMAND..." runs COMMAND without perf, and writes its
 * exit status, as a shell reports it, to STATUS_FILE.
 */
#define STATUS_OPTION "--vpmu-status"
#define STATUS_FILE   "/run/.vpmu-status"

#define HEADER_SIZE 5
#define MAX_PAYLOAD (4 << 20)
#define CLOCK_SIZE  8
#define SEED_SIZE   32

/* The maximum number of input bytes not yet acknowledged by MSG_CONSUMED. */
#define INPUT_WINDOW 65536

/*
 * The limit on a running command's output not yet acknowledged by MSG_WRITTEN.
 */
#define OUTPUT_WINDOW 262144

/* The exit status when vpmu itself fails, as in timeout(1). */
#define EXIT_VPMU 125

typedef enum MessageType {
    /*
     * From the launcher.  MSG_CLOCK to MSG_START are the response to MSG_READY.
     */
    MSG_CLOCK = 'c',        /* seconds since 1970, and nanoseconds */
    MSG_SEED = 'r',         /* random bytes */
    MSG_DIRECTORY = 'd',
    MSG_SHARE = 'm',        /* the mount point of the next --share */
    MSG_UMASK = 'u',
    MSG_VARIABLE = 'v',     /* NAME=VALUE */
    MSG_ARGUMENT = 'a',     /* one argument; with none, a shell runs */
    MSG_START = 's',        /* a byte of JobFlags */
    MSG_INPUT = 'i',        /* empty at the end of input */
    MSG_WINDOW = 'w',       /* rows << 16 | columns */
    MSG_SIGNAL = 'k',       /* 1, 2, 3, 9 or 15, equal on all architectures */
    MSG_WRITTEN = 'o',      /* the number of output bytes written */
    MSG_CLOSE = 'x',        /* 1 or 2: the descriptor whose pipe is broken */
    MSG_NOTED = 'n',        /* acknowledges MSG_LOADED or MSG_UNLOADED */
    MSG_FETCH = 'f',        /* after MSG_EXIT: the path of a file to send */
    MSG_FAREWELL = 'z',     /* the guest may power off */

    /* From the guest. */
    MSG_READY = 'R',        /* the launcher may take the boot snapshot */
    MSG_OUTPUT = 'O',
    MSG_ERRORS = 'E',
    MSG_CONSUMED = 'C',     /* the number of input bytes consumed */
    MSG_SIGNALLED = 'K',    /* acknowledges MSG_SIGNAL */
    MSG_SAVING = 'S',       /* the command has exited; its files follow */
    MSG_TERMINATED = 'G',   /* strsignal() of the terminating signal */
    MSG_TMP_HIDDEN = 'B',   /* the command could not see the host's /tmp */
    MSG_TMP_ENTRY = 'T',    /* a change in /tmp; see TMP_ENTRY_MODE */
    MSG_TMP_DATA = 'D',     /* a 64-bit offset and data; empty after the last */
    MSG_DISCARDED = 'H',    /* the path of a file, relative to HOME */
    MSG_EXIT = 'X',         /* the exit status, as a shell reports it */
    MSG_LOADED = 'M',       /* a module; see kernel/module-watcher.c */
    MSG_UNLOADED = 'U',     /* the name of an unloaded module */
    MSG_FILE = 'L',         /* a chunk of the fetched file; empty at its end */
    MSG_FAILURE = 'F',      /* the message of a fatal error */

    /* For lockstep mode.  hw/virtio/lockstep-port.c defines the same values. */
    MSG_ASK = '?',          /* the guest blocks until MSG_ANSWERED */
    MSG_ANSWERED = '.',
    MSG_HOLD = '!',         /* block until the VM stops, then repeat MSG_ASK */
} MessageType;

typedef enum JobFlags {
    JOB_TERMINAL = 1,       /* input and output are a terminal */
    JOB_ONE_OUTPUT = 2,     /* stderr shares the stream of stdout */
    JOB_ASKS_INPUT = 4,     /* input is sent only in response to MSG_ASK */
    JOB_WATCH_MODULES = 8,  /* report module loads and unloads */
    JOB_EXPORT_TMP = 16,    /* send the changes in /tmp before MSG_EXIT */
} JobFlags;

/*
 * The offsets of the fields of MSG_TMP_ENTRY.  The mode is an st_mode, or 0 for
 * a deletion.  The path is relative to /tmp, and ends with a NUL.  A symbolic
 * link's target follows it, and a regular file's data comes as MSG_TMP_DATA.
 */
enum {
    TMP_ENTRY_MODE = 0,
    TMP_ENTRY_SIZE = 4,
    TMP_ENTRY_MTIME_SECONDS = 12,
    TMP_ENTRY_MTIME_NS = 20,
    TMP_ENTRY_PATH = 24,
};

/* Return the status that a shell gives for wait()'s @wait_status. */
static inline int get_exit_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                  : 128 + WTERMSIG(wait_status);
}

static inline bool is_within(const char *path, const char *directory)
{
    size_t length = strlen(directory);

    return strncmp(path, directory, length) == 0 &&
           (path[length] == '/' || path[length] == '\0');
}

/* Return true if a share at @path would hide files that the guest needs. */
static inline bool would_hide_guest(const char *path)
{
    return strcmp(path, "/") == 0 || strcmp(path, "/dev") == 0 ||
           strcmp(path, "/run") == 0 || is_within(path, "/proc") ||
           is_within(path, "/sys");
}

static inline void put_be32(uint8_t *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++) {
        bytes[i] = value >> (24 - 8 * i);
    }
}

static inline uint32_t get_be32(const uint8_t *bytes)
{
    uint32_t value = 0;

    for (int i = 0; i < 4; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

static inline void put_be64(uint8_t *bytes, uint64_t value)
{
    put_be32(bytes, value >> 32);
    put_be32(bytes + 4, value);
}

static inline uint64_t get_be64(const uint8_t *bytes)
{
    return (uint64_t)get_be32(bytes) << 32 | get_be32(bytes + 4);
}

#endif
