# SPDX-License-Identifier: GPL-2.0-or-later

pmu_ss = ss.source_set()
pmu_ss.add(files(
  'cpu.c',
  'csr.c',
  'csr-table.c',
  'events.c',
  'interrupt.c',
  'isa-ops.c',
  'monitor/describe.c',
  'monitor/qtest.c',
  'qtest-accel.c',
  'registers.c',
  'vmstate.c',
  'vmstate-compat.c',
))
pmu_ss.add(when: 'CONFIG_TCG', if_true: files('helper.c'))
vpmu_system_arch += {'riscv': pmu_ss}
