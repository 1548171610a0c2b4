/*
 * x86 PMUs: the optional features of a model
 *
 * This header needs none of QEMU's, so that unit tests can include it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_FEATURES_H
#define TARGET_I386_PMU_COMMON_FEATURES_H

/**
 * X86PmuFeature: an optional feature of a model
 * @X86_PMU_FULL_WIDTH: IA32_PERF_CAPABILITIES and full-width counter writes
 * @X86_PMU_ANY_THREAD: the AnyThread bits of the counters' controls
 * @X86_PMU_V4: version 4 of architectural performance monitoring
 * @X86_PMU_CORE_EXT: the core performance counter extension, PerfCtrExtCore
 * @X86_PMU_PERFMON_V2: the global control and status registers of PerfMonV2
 * @X86_PMU_V5: version 5 of architectural performance monitoring
 * @X86_PMU_PRECISE: precise sampling
 * @X86_PMU_EMULATION: the accelerator is not KVM
 *
 * Migration streams hold these values, except X86_PMU_EMULATION.
 */
typedef enum X86PmuFeature {
    X86_PMU_FULL_WIDTH = 1 << 0,
    X86_PMU_ANY_THREAD = 1 << 1,
    X86_PMU_V4 = 1 << 2,
    X86_PMU_CORE_EXT = 1 << 3,
    X86_PMU_PERFMON_V2 = 1 << 4,
    X86_PMU_V5 = 1 << 5,
    X86_PMU_PRECISE = 1 << 6,
    X86_PMU_EMULATION = 1 << 16,
} X86PmuFeature;

/* A core has this many general counters without and with X86_PMU_CORE_EXT. */
#define X86_PMU_LEGACY_COUNTERS   4
#define X86_PMU_CORE_EXT_COUNTERS 6

#endif
