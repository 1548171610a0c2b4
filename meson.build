# The launcher and the unit tests.  What goes into QEMU is built by QEMU's own
# meson, from the meson.build files beside it; the "qemu" target leads there.
#
# SPDX-License-Identifier: GPL-2.0-or-later

project('vpmu', 'c', version: '1.0', license: 'GPL-2.0-or-later',
        meson_version: '>=0.60',
        default_options: ['warning_level=2', 'optimization=2'])

cc = meson.get_compiler('c')
if cc.get_id() != 'gcc' or cc.version().version_compare('<16')
  error('vpmu needs GCC 16 or later, but the compiler is @0@ @1@'.format(
    cc.get_id(), cc.version()))
endif

# Debian 12's meson has no c_std for C23.
add_project_arguments('-std=gnu23', language: 'c')
# What is installed must need no library from the compiler's directory.
add_project_link_arguments('-fno-link-libatomic', '-static-libgcc',
                           language: 'c')

add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter',
                      '-Wno-missing-field-initializers', '-Wmissing-prototypes',
                      language: 'c')

glib = dependency('glib-2.0', version: '>=2.70')

subdir('tools/vpmu')
if get_option('tests')
  subdir('tests/unit')
  # Guests get these from scripts/guest.sh.  Here they are for clang-tidy.
  static_library('guest',
                 'guest/init/common/channel.c',
                 'guest/init/common/files.c',
                 'guest/init/filesystem/lock-watcher.c',
                 'guest/init/filesystem/module-index.c',
                 'guest/init/filesystem/root.c',
                 'guest/init/filesystem/scratch.c',
                 'guest/init/filesystem/shares.c',
                 'guest/init/filesystem/system.c',
                 'guest/init/job/command.c',
                 'guest/init/job/job.c',
                 'guest/init/job/relay.c',
                 'guest/init/job/stdio-links.c',
                 'guest/init/kernel/clock.c',
                 'guest/init/kernel/entropy.c',
                 'guest/init/kernel/module-loader.c',
                 'guest/init/kernel/module-watcher.c',
                 'guest/init/kernel/network.c',
                 'guest/init/kernel/settings.c',
                 'guest/init/kernel/waker.c',
                 'guest/init/main.c',
                 'guest/perf/stat.c',
                 'guest/perf/status.c',
                 'guest/perf/wrapper.c',
                 c_args: '-DGUEST_' + host_machine.cpu_family(),
                 build_by_default: false)
endif

run_target('qemu', command: [files('scripts/build'), 'qemu', 'x86_64'])
