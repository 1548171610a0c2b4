/*
 * Conversion of the Linux ABI constants that differ between architectures
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "qapi/error.h"
#include "hw/virtio/fs/abi.h"

static int convert_generic_errno(int error)
{
    return error;
}

static int convert_sparc_errno(int error)
{
    static const uint8_t sparc_errnos[] = {
        [EDEADLK] = 78, [EDQUOT] = 69, [EILSEQ] = 122, [ELOOP] = 62,
        [ENAMETOOLONG] = 63, [ENODATA] = 111, [ENOLCK] = 79, [ENOSYS] = 90,
        [ENOTEMPTY] = 66, [EOPNOTSUPP] = 45, [EOVERFLOW] = 92, [EPROTO] = 86,
        [ESTALE] = 70,
    };

    /* The errno values up to ERANGE are equal on all architectures. */
    if (error <= ERANGE) {
        return error;
    }
    return error < ARRAY_SIZE(sparc_errnos) && sparc_errnos[error]
               ? sparc_errnos[error]
               : EIO;
}

static const FsAbi generic_abi = {
    .o_append = 0x400,
    .o_dsync = 0x1000,
    .o_excl = 0x80,
    .o_trunc = 0x200,
    .f_rdlck = 0,
    .f_wrlck = 1,
    .f_unlck = 2,
    .convert_errno = convert_generic_errno,
};

static const FsAbi sparc_abi = {
    .o_append = 0x8,
    .o_dsync = 0x2000,
    .o_excl = 0x800,
    .o_trunc = 0x400,
    .f_rdlck = 1,
    .f_wrlck = 2,
    .f_unlck = 3,
    .convert_errno = convert_sparc_errno,
};

const FsAbi *fs_get_abi(Error **errp)
{
    const char *target = target_name();

    if (g_regex_match_simple("^(alpha|hppa|mips)", target, 0, 0)) {
        error_setg(errp, "this device does not know Linux's numbers for %s",
                   target);
        return NULL;
    }
    return g_str_has_prefix(target, "sparc") ? &sparc_abi : &generic_abi;
}
