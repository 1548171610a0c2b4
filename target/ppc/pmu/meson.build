# SPDX-License-Identifier: GPL-2.0-or-later

pmu_ss = ss.source_set()
pmu_ss.add(when: 'TARGET_PPC64', if_true: files(
  'cpu.c',
  'isa-ops.c',
  'monitor/describe.c',
  'monitor/qtest.c',
  'mpc7450.c',
  'power/capture.c',
  'power/control.c',
  'power/describe.c',
  'power/models.c',
  'power/sample.c',
  'registers.c',
  'vmstate.c',
))
pmu_ss.add(when: ['TARGET_PPC64', 'CONFIG_TCG'], if_true: files(
  'tcg/arithmetic.c',
  'tcg/gen.c',
  'tcg/helper.c',
))
vpmu_system_arch += {'ppc': pmu_ss}
