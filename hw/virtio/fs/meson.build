# SPDX-License-Identifier: GPL-2.0-or-later

if host_os == 'linux'
  vpmu_system_ss.add(when: 'CONFIG_VIRTIO_PCI', if_true: files(
    'abi.c',
    'changes.c',
    'device.c',
    'dispatch.c',
    'nodes.c',
    'ops/attributes.c',
    'ops/directories.c',
    'ops/files.c',
    'ops/lock-waits.c',
    'ops/locks.c',
    'ops/mount.c',
    'request.c',
    'timestamps.c',
    'vmstate.c',
  ))
endif
vpmu_system_ss.add(when: 'CONFIG_VIRTIO_SERIAL',
                   if_true: files('../lockstep-port.c'))
