/*
 * The mode and size of the user's terminal
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include "util/terminal.h"

static struct termios saved_mode;
static bool is_raw;

void terminal_make_raw(void)
{
    struct termios raw_mode;

    if (!is_raw && tcgetattr(STDIN_FILENO, &saved_mode) == 0) {
        raw_mode = saved_mode;
        cfmakeraw(&raw_mode);
        /*
         * Output processing stays on, because QEMU and the launcher end their
         * lines with a bare newline.
         */
        raw_mode.c_oflag = saved_mode.c_oflag;
        is_raw = tcsetattr(STDIN_FILENO, TCSANOW, &raw_mode) == 0;
    }
}

void terminal_restore(void)
{
    if (is_raw) {
        tcsetattr(STDIN_FILENO, TCSANOW, &saved_mode);
        is_raw = false;
    }
}

uint32_t terminal_get_size(void)
{
    struct winsize size = { 0 };

    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (uint32_t)size.ws_row << 16 | size.ws_col;
}
