/*
 * /dev/stdin, /dev/stdout and /dev/stderr for streams that are sockets
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_JOB_STDIO_LINKS_H
#define VPMU_INIT_JOB_STDIO_LINKS_H

/*
 * Fork the FUSE server for the command's @input_socket and @output_socket, and
 * point /dev/stdin, /dev/stdout and /dev/stderr at its links.
 */
void start_stdio_link_server(int input_socket, int output_socket);

#endif
