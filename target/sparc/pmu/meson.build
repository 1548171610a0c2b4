# SPDX-License-Identifier: GPL-2.0-or-later

pmu_ss = ss.source_set()
pmu_ss.add(when: 'TARGET_SPARC64', if_true: files(
  'cpu.c',
  'helper.c',
  'interrupt.c',
  'isa-ops.c',
  'models.c',
  'monitor/describe.c',
  'monitor/qtest.c',
  'registers.c',
  'ultra3.c',
  'vmstate.c',
  'vmstate-compat.c',
))
vpmu_system_arch += {'sparc': pmu_ss}
