# SPDX-License-Identifier: GPL-2.0-or-later

dwc_sources = files('dwc.c', 'registers.c', 'traffic.c')
pmu_qtests += {
  'x86_64-dwc': files('x86_64-dwc-test.c') + dwc_sources,
  'aarch64-dwc': files('aarch64-dwc-test.c') + dwc_sources,
}
