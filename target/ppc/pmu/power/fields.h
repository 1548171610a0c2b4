/*
 * POWER8 to POWER10 PMUs: register fields
 *
 * Bit 0 is the least significant bit, unlike in IBM's manuals.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_POWER_FIELDS_H
#define TARGET_PPC_PMU_POWER_FIELDS_H

#include "hw/core/registerfields.h"

/* POWER has these MMCR0 fields in addition to those in state.h. */
FIELD(PM0, FCH, 0, 1)
FIELD(PM0, FCWAIT, 1, 1)
FIELD(PM0, FC56, 4, 1)
FIELD(PM0, FC14, 5, 1)
FIELD(PM0, PMAO, 7, 1)
FIELD(PM0, C56RUN, 8, 1)
FIELD(PM0, PMCCEXT, 9, 1)
FIELD(PM0, FCPC, 12, 1)
FIELD(PM0, PMCC, 18, 2)
FIELD(PM0, EBE, 20, 1)

/* MMCR2 has a group of nine bits with these fields for each counter. */
FIELD(PM2, FCH, 2, 1)
FIELD(PM2, FCWAIT, 3, 1)
FIELD(PM2, FCM0, 4, 1)
FIELD(PM2, FCM1, 5, 1)
FIELD(PM2, FCP1, 6, 1)
FIELD(PM2, FCP0, 7, 1)
FIELD(PM2, FCS, 8, 1)

/* The PMA fields are those of MMCRA. */
FIELD(PMA, SAMPLE_ENABLE, 0, 1)
FIELD(PMA, SAMPLE_MODE, 1, 2)
FIELD(PMA, ELIGIBILITY, 4, 3)
FIELD(PMA, MANTISSA, 19, 8)     /* 7 bits before POWER10 */
FIELD(PMA, EXPONENT, 27, 3)
FIELD(PMA, IFM, 30, 2)
FIELD(PMA, SDAR_MODE, 42, 2)

FIELD(SIER, SOURCE, 1, 3)
FIELD(SIER, TYPE, 15, 3)
FIELD(SIER, SDAR_VALID, 21, 1)
FIELD(SIER, SIAR_VALID, 22, 1)
FIELD(SIER, SIHV, 24, 1)
FIELD(SIER, SIPR, 25, 1)
FIELD(SIER, SUB_SOURCE, 53, 3)
FIELD(SIER2, FINISH_CYCLES, 26, 11)

#endif
