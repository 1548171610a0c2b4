/*
 * Configuration of the guest's network interfaces
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_KERNEL_NETWORK_H
#define VPMU_INIT_KERNEL_NETWORK_H

/* Bring up the loopback interface, over which debuggers reach their servers. */
void enable_loopback(void);

/* Configure eth0, the default route and the name server for --network. */
void set_up_network(void);

#endif
