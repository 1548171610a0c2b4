# SPDX-License-Identifier: GPL-2.0-or-later

# A directory calls only into those that follow it in this list.
launcher_sources = files(
  'main.c',

  'commands/build.c',
  'commands/gate.c',
  'commands/list.c',
  'commands/perf.c',
  'commands/replay.c',
  'commands/run.c',

  'profile/baseline.c',
  'profile/benchmark.c',
  'profile/measurement.c',
  'profile/report.c',
  'profile/samples.c',

  'session/channel.c',
  'session/diagnostics.c',
  'session/input.c',
  'session/invalid-counts.c',
  'session/job.c',
  'session/output.c',
  'session/relay.c',
  'session/results.c',
  'session/session.c',
  'session/stop.c',
  'session/tmp-export.c',

  'qemu/command-line.c',
  'qemu/devices.c',
  'qemu/kernel-cmdline.c',
  'qemu/nested.c',
  'qemu/process.c',
  'qemu/qmp.c',
  'qemu/query.c',
  'qemu/recorder.c',
  'qemu/snapshot.c',
  'qemu/trace-json.c',
  'qemu/trace.c',

  'artifacts/artifacts.c',
  'artifacts/build-ids.c',
  'artifacts/host-tools.c',
  'artifacts/initrd.c',
  'artifacts/snapshot-cache.c',
  'artifacts/symbols.c',

  'config/append.c',
  'config/environment.c',
  'config/machines.c',
  'config/option-parser.c',
  'config/options.c',
  'config/paths.c',
  'config/record-file.c',

  'util/arguments.c',
  'util/io.c',
  'util/json-file.c',
  'util/lru.c',
  'util/signals.c',
  'util/sockets.c',
  'util/subprocess.c',
  'util/terminal.c',
  'util/tree.c',
)

executable('vpmu', launcher_sources,
           c_args: '-DVPMU_VERSION="@0@"'.format(meson.project_version()),
           include_directories: '../../guest/init',
           dependencies: [glib, dependency('json-glib-1.0'),
                          dependency('threads'), dependency('yajl')])

shared_module('perf-kallsyms', 'artifacts/perf-kallsyms.c', name_prefix: '',
              dependencies: cc.find_library('dl'))
