/*
 * Intel's PMUs: the field names of IA32_PERFEVTSELx
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/selector.h"
#include "pmu/intel/registers.h"

const PmuField x86_intel_selector_fields[] = {
    PMU_FIELD(EVTSEL, EVENT), PMU_FIELD(EVTSEL, UMASK), PMU_FIELD(EVTSEL, USR),
    PMU_FIELD(EVTSEL, OS), PMU_FIELD(EVTSEL, EDGE), PMU_FIELD(EVTSEL, PC),
    PMU_FIELD(EVTSEL, INT), PMU_FIELD(EVTSEL, EN), PMU_FIELD(EVTSEL, INV),
    PMU_FIELD(EVTSEL, CMASK), PMU_FIELD(EVTSEL, ANY), PMU_FIELD(EVTSEL, TSX),
    PMU_FIELD(EVTSEL, ADAPTIVE), { }
};
