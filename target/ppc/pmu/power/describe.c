/*
 * POWER8 to POWER10 PMUs: register names and fields
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../state.h"
#include "describe.h"
#include "fields.h"

#define KEPT PMU_REG_RESTORABLE

static const PmuField mmcr0_fields[] = {
    PMU_FIELD(PM0, FC), PMU_FIELD(PM0, FCS), PMU_FIELD(PM0, FCP),
    PMU_FIELD(PM0, FCM1), PMU_FIELD(PM0, FCM0), PMU_FIELD(PM0, FCECE),
    PMU_FIELD(PM0, PMC1CE), PMU_FIELD(PM0, PMCJCE), PMU_FIELD(PM0, TRIGGER),
    PMU_FIELD(PM0, PMAE), PMU_FIELD(PM0, EBE),
    PMU_FIELD(PM0, PMCC), PMU_FIELD(PM0, FCPC), PMU_FIELD(PM0, PMCCEXT),
    PMU_FIELD(PM0, C56RUN), PMU_FIELD(PM0, PMAO), PMU_FIELD(PM0, FC14),
    PMU_FIELD(PM0, FC56), PMU_FIELD(PM0, FCWAIT), PMU_FIELD(PM0, FCH), { }
};

static const PmuField mmcr1_fields[] = {
    { "PMC1UNIT", 60, 4 }, { "PMC2UNIT", 56, 4 }, { "PMC3UNIT", 52, 4 },
    { "PMC4UNIT", 48, 4 }, { "PMC1SEL", 24, 8 }, { "PMC2SEL", 16, 8 },
    { "PMC3SEL", 8, 8 }, { "PMC4SEL", 0, 8 }, { }
};

static const PmuField mmcr2_fields[] = {
    { "FC1S", 63, 1 }, { "FC1P0", 62, 1 }, { "FC1P1", 61, 1 },
    { "FC1H", 57, 1 }, { "FC2S", 54, 1 }, { "FC2P0", 53, 1 },
    { "FC2P1", 52, 1 }, { "FC2H", 48, 1 }, { "FC3S", 45, 1 },
    { "FC3P0", 44, 1 }, { "FC3P1", 43, 1 }, { "FC3H", 39, 1 },
    { "FC4S", 36, 1 }, { "FC4P0", 35, 1 }, { "FC4P1", 34, 1 },
    { "FC4H", 30, 1 }, { "FC5S", 27, 1 }, { "FC5P0", 26, 1 },
    { "FC5P1", 25, 1 }, { "FC5H", 21, 1 }, { "FC6S", 18, 1 },
    { "FC6P0", 17, 1 }, { "FC6P1", 16, 1 }, { "FC6H", 12, 1 }, { }
};

static const PmuField mmcra_fields[] = {
    PMU_FIELD(PMA, SDAR_MODE), PMU_FIELD(PMA, IFM), PMU_FIELD(PMA, EXPONENT),
    PMU_FIELD(PMA, MANTISSA), PMU_FIELD(PMA, ELIGIBILITY),
    PMU_FIELD(PMA, SAMPLE_MODE), PMU_FIELD(PMA, SAMPLE_ENABLE), { }
};

static const PmuField sier_fields[] = {
    PMU_FIELD(SIER, SIPR), PMU_FIELD(SIER, SIHV), PMU_FIELD(SIER, SIAR_VALID),
    PMU_FIELD(SIER, SDAR_VALID), PMU_FIELD(SIER, TYPE), PMU_FIELD(SIER, SOURCE),
    { }
};

static const PmuField bescr_fields[] = {
    { "GE", 63, 1 }, { "PME", 32, 1 }, { "PMEO", 0, 1 }, { }
};

static const PmuField ctrl_fields[] = { { "RUN", 0, 1 }, { } };

/*
 * A replay restores the registers in this order.  MMCR0 is last because it
 * enables the others.
 */
const PmuRegister power_register_descriptions[] = {
    { "CTRL", "spr", SPR_CTRL, ctrl_fields, KEPT | PMU_REG_NONZERO_RESET },
    { "BESCR", "spr", SPR_BESCR, bescr_fields, KEPT | PMU_REG_UNRECORDED },
    { "SIAR", "spr", SPR_POWER_SIAR, NULL, KEPT },
    { "SDAR", "spr", SPR_POWER_SDAR, NULL, KEPT },
    { "SIER", "spr", SPR_POWER_SIER, sier_fields, KEPT },
    { "SIER2", "spr", SPR_POWER_SIER2, NULL, KEPT },
    { "SIER3", "spr", SPR_POWER_SIER3, NULL, KEPT },
    { "MMCRA", "spr", SPR_POWER_MMCRA, mmcra_fields,
      KEPT | PMU_REG_NONZERO_RESET },
    { "MMCR3", "spr", SPR_POWER_MMCR3, NULL, KEPT },
    { "MMCR2", "spr", SPR_POWER_MMCR2, mmcr2_fields, KEPT },
    { "MMCR1", "spr", SPR_POWER_MMCR1, mmcr1_fields, KEPT },
    { "MMCR0", "spr", SPR_POWER_MMCR0, mmcr0_fields,
      KEPT | PMU_REG_NONZERO_RESET },
    { }
};
