# SPDX-License-Identifier: GPL-2.0-or-later

pmu_ss = ss.source_set()
pmu_ss.add(files(
  'brbe.c',
  'counters.c',
  'cpregs.c',
  'cpu.c',
  'extension.c',
  'isa-ops.c',
  'models/cores.c',
  'models/events.c',
  'monitor/describe.c',
  'monitor/qtest.c',
  'registers.c',
  'spe/owner.c',
  'spe/record.c',
  'spe/unit.c',
  'vmstate.c',
  'vmstate-compat.c',
))
pmu_ss.add(when: 'CONFIG_KVM', if_true: files('kvm.c'))
pmu_ss.add(when: 'CONFIG_TCG', if_true: files('tcg/arithmetic.c', 'tcg/gen.c'))
vpmu_system_arch += {'arm': pmu_ss}
