/*
 * Configuration of the guest's network interfaces
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <arpa/inet.h>
#include <net/if.h>
#include <net/route.h>
#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../common/files.h"
#include "module-loader.h"
#include "network.h"

/* These are the default addresses of QEMU's user-mode network. */
#define ADDRESS     "10.0.2.15"
#define NETMASK     "255.255.255.0"
#define GATEWAY     "10.0.2.2"
#define NAME_SERVER "10.0.2.3"

static struct sockaddr parse_address(const char *text)
{
    struct sockaddr_in in = {
        .sin_family = AF_INET, .sin_addr.s_addr = inet_addr(text),
    };
    struct sockaddr generic;

    memcpy(&generic, &in, sizeof(generic));
    return generic;
}

static bool run_socket_ioctl(unsigned long request, void *argument)
{
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    bool success = fd >= 0 && ioctl(fd, request, argument) == 0;

    close(fd);
    return success;
}

void enable_loopback(void)
{
    run_socket_ioctl(SIOCSIFFLAGS,
                     &(struct ifreq) { .ifr_name = "lo", .ifr_flags = IFF_UP });
}

void set_up_network(void)
{
    struct ifreq address = { .ifr_name = "eth0",
                             .ifr_addr = parse_address(ADDRESS) };
    struct ifreq mask = { .ifr_name = "eth0",
                          .ifr_addr = parse_address(NETMASK) };
    struct ifreq up = {
        .ifr_name = "eth0", .ifr_flags = IFF_UP | IFF_MULTICAST,
    };
    struct rtentry route = {
        .rt_dst = parse_address("0.0.0.0"),
        .rt_genmask = parse_address("0.0.0.0"),
        .rt_gateway = parse_address(GATEWAY),
        .rt_flags = RTF_UP | RTF_GATEWAY,
    };

    load_modules("network");
    if (!run_socket_ioctl(SIOCSIFADDR, &address) ||
        !run_socket_ioctl(SIOCSIFNETMASK, &mask) ||
        !run_socket_ioctl(SIOCSIFFLAGS, &up) ||
        !run_socket_ioctl(SIOCADDRT, &route)) {
        exit_with_error("cannot set up the network (CONFIG_VIRTIO_NET)");
    }
    make_directories("/etc");
    write_file("/etc/resolv.conf", "nameserver " NAME_SERVER "\n");
}
