# SPDX-License-Identifier: GPL-2.0-or-later

pmu_ss = ss.source_set()
pmu_ss.add(files(
  'amd.c',
  'amd-uncore.c',
  'branches.c',
  'cpu.c',
  'debugctl.c',
  'describe.c',
  'ds.c',
  'events-amd.c',
  'events-icelake.c',
  'events-intel.c',
  'ibs.c',
  'ibs-sample.c',
  'identify.c',
  'intel.c',
  'interrupt.c',
  'isa.c',
  'lbr-amd.c',
  'lbr-arch.c',
  'lbr-stack.c',
  'metrics.c',
  'misc-enable.c',
  'p4.c',
  'p4-events.c',
  'p6.c',
  'pebs.c',
  'pebs-record.c',
  'qtest.c',
  'registers.c',
  'selector.c',
  'tsc.c',
  'uncore.c',
  'uncore-nehalem.c',
  'uncore-sandybridge.c',
  'vmstate.c',
))
pmu_ss.add(when: 'CONFIG_TCG', if_true: files('helper.c'))
pmu_ss.add(when: 'CONFIG_KVM', if_true: files('kvm.c', 'kvm-fit.c',
                                              'kvm-mirror.c'))
vpmu_system_arch += {'i386': pmu_ss}
