# SPDX-License-Identifier: GPL-2.0-or-later

pmu_qtests += {
  'aarch64': files('aarch64-test.c', 'brbe.c', 'counting.c', 'registers.c',
                   'smmu.c', 'spe.c'),
}
