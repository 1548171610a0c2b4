/*
 * x86 PMUs: the table of models, and selection of the model for a CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/units.h"
#include "pmu/amd/core.h"
#include "pmu/amd/events.h"
#include "pmu/amd/ibs.h"
#include "pmu/amd/lbr.h"
#include "pmu/amd/uncore.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/intel/events/architectural.h"
#include "pmu/intel/events/icelake.h"
#include "pmu/intel/events/nehalem.h"
#include "pmu/intel/events/p6.h"
#include "pmu/intel/events/sandybridge.h"
#include "pmu/intel/lbr-arch.h"
#include "pmu/intel/lbr-stack.h"
#include "pmu/intel/metrics.h"
#include "pmu/intel/p6.h"
#include "pmu/intel/perfmon.h"
#include "pmu/intel/uncore/nehalem.h"
#include "pmu/intel/uncore/sandybridge.h"
#include "pmu/models.h"
#include "pmu/p4/core.h"

#define MHZ 1000000ull

/*
 * The TLB sizes below are those of each CPU's last-level TLB, whose misses
 * cause page table walks.
 */
static const PmuOptions p6_defaults = {
    .hz = 1000 * MHZ, .line_size = 32,
    .l1i = { 16 * KiB, 4 }, .l1d = { 16 * KiB, 4 }, .llc = { 256 * KiB, 8 },
    .itlb = { 32, 4 }, .dtlb = { 64, 4 },
};

static const PmuOptions p4_defaults = {
    .hz = 3000 * MHZ, .line_size = 64,
    .l1i = { 16 * KiB, 8 }, .l1d = { 8 * KiB, 4 }, .llc = { 512 * KiB, 8 },
    .itlb = { 64, 4 }, .dtlb = { 64, 64 },
};

static const PmuOptions core2_defaults = {
    .hz = 2400 * MHZ, .line_size = 64,
    .l1i = { 32 * KiB, 8 }, .l1d = { 32 * KiB, 8 }, .llc = { 4 * MiB, 16 },
    .itlb = { 128, 4 }, .dtlb = { 256, 4 },
};

static const PmuOptions nehalem_defaults = {
    .hz = 2800 * MHZ, .line_size = 64,
    .l1i = { 32 * KiB, 4 }, .l1d = { 32 * KiB, 8 },
    .l2 = { 256 * KiB, 8 }, .llc = { 8 * MiB, 16 },
    .itlb = { 512, 4 }, .dtlb = { 512, 4 },
};

static const PmuOptions sandybridge_defaults = {
    .hz = 3000 * MHZ, .line_size = 64,
    .l1i = { 32 * KiB, 8 }, .l1d = { 32 * KiB, 8 },
    .l2 = { 256 * KiB, 8 }, .llc = { 8 * MiB, 16 },
    .itlb = { 512, 4 }, .dtlb = { 512, 4 },
};

static const PmuOptions skylake_defaults = {
    .hz = 3000 * MHZ, .line_size = 64,
    .l1i = { 32 * KiB, 8 }, .l1d = { 32 * KiB, 8 },
    .l2 = { 256 * KiB, 4 }, .llc = { 8 * MiB, 16 },
    .itlb = { 1536, 12 }, .dtlb = { 1536, 12 },
};

static const PmuOptions icelake_defaults = {
    .hz = 3000 * MHZ, .line_size = 64,
    .l1i = { 32 * KiB, 8 }, .l1d = { 48 * KiB, 12 },
    .l2 = { 1280 * KiB, 20 }, .llc = { 8 * MiB, 16 },
    .itlb = { 2048, 16 }, .dtlb = { 2048, 16 },
};

static const PmuOptions sapphire_rapids_defaults = {
    .hz = 3000 * MHZ, .line_size = 64,
    .l1i = { 32 * KiB, 8 }, .l1d = { 48 * KiB, 12 },
    .l2 = { 2 * MiB, 16 }, .llc = { 8 * MiB, 16 },
    .itlb = { 2048, 16 }, .dtlb = { 2048, 16 },
};

static const PmuOptions k7_defaults = {
    .hz = 1000 * MHZ, .line_size = 64,
    .l1i = { 64 * KiB, 2 }, .l1d = { 64 * KiB, 2 }, .llc = { 512 * KiB, 16 },
    .itlb = { 256, 4 }, .dtlb = { 256, 4 },
};

static const PmuOptions zen_defaults = {
    .hz = 3000 * MHZ, .line_size = 64,
    .l1i = { 64 * KiB, 4 }, .l1d = { 32 * KiB, 8 },
    .l2 = { 512 * KiB, 8 }, .llc = { 8 * MiB, 16 },
    .itlb = { 512, 8 }, .dtlb = { 1536, 12 },
};

static const X86PmuModel p6 = {
    .name = "p6", .ops = &x86_pmu_p6_ops,
    .general_count = 2, .width = 40,
    .events = { x86_pmu_p6_events },
    .defaults = &p6_defaults,
};

static const X86PmuModel p4 = {
    .name = "p4", .ops = &x86_pmu_p4_ops, .width = 40,
    .defaults = &p4_defaults,
};

static const X86PmuModel core2 = {
    .name = "core2", .ops = &x86_pmu_intel_ops,
    .general_count = 2, .fixed_count = 3, .width = 40,
    .features = X86_PMU_FULL_WIDTH,
    .events = { x86_pmu_core2_events, x86_pmu_architectural_events },
    .defaults = &core2_defaults,
};

#define INTEL_V3(_name, _bus_khz, _features)                                \
    .name = _name, .ops = &x86_pmu_intel_ops,                               \
    .general_count = 4, .fixed_count = 3, .width = 48, .bus_khz = _bus_khz, \
    .features = X86_PMU_FULL_WIDTH | X86_PMU_ANY_THREAD |                   \
                X86_PMU_PRECISE | (_features)

/* Define the offcore response layout of Sandy Bridge and later CPUs. */
#define OFFCORE(first_code, second_code, local_dram_bit)                    \
    { .codes = { first_code, second_code }, .hit = MAKE_64BIT_MASK(18, 4),  \
      .miss = BIT(local_dram_bit), .any = BIT(16), .needs_snoop_result = true }

static const X86PmuModel nehalem = {
    INTEL_V3("nehalem", 133333, 0), .pebs_format = 1,
    .lbr = { &x86_lbr_stack_ops, 16, 3 }, .units = { &x86_nehalem_uncore_unit },
    .events = { x86_pmu_architectural_events, x86_pmu_nehalem_events },
    .offcore = { .codes = { 0x1b7 }, .hit = BIT(8), .miss = BIT(14) },
    .defaults = &nehalem_defaults,
};

static const X86PmuModel westmere = {
    INTEL_V3("westmere", 133333, 0), .pebs_format = 1,
    .lbr = { &x86_lbr_stack_ops, 16, 3 }, .units = { &x86_nehalem_uncore_unit },
    .events = { x86_pmu_architectural_events, x86_pmu_nehalem_events },
    .offcore = { .codes = { 0x1b7, 0x1bb }, .hit = BIT(8), .miss = BIT(14) },
    .defaults = &nehalem_defaults,
};

#define SANDYBRIDGE_EVENTS(...)                                             \
    .slots = 4,                                                             \
    .events = { x86_pmu_architectural_events, x86_pmu_sandybridge_events,   \
                __VA_ARGS__, x86_pmu_top_down_events }

static const X86PmuModel sandybridge = {
    INTEL_V3("sandybridge", 100000, 0), .pebs_format = 1,
    .lbr = { &x86_lbr_stack_ops, 16, 3 },
    .units = { &x86_sandybridge_uncore_unit },
    SANDYBRIDGE_EVENTS(x86_pmu_sandybridge_only_events),
    .offcore = OFFCORE(0x1b7, 0x1bb, 22),
    .defaults = &sandybridge_defaults,
};

static const X86PmuModel haswell = {
    INTEL_V3("haswell", 100000, 0), .pebs_format = 2,
    .lbr = { &x86_lbr_stack_ops, 16, 4, true },
    SANDYBRIDGE_EVENTS(x86_pmu_haswell_events, x86_pmu_haswell_only_events),
    .offcore = OFFCORE(0x1b7, 0x1bb, 22),
    .defaults = &sandybridge_defaults,
};

static const X86PmuModel broadwell = {
    INTEL_V3("broadwell", 100000, 0), .pebs_format = 2,
    .lbr = { &x86_lbr_stack_ops, 16, 4, true },
    SANDYBRIDGE_EVENTS(x86_pmu_haswell_events, x86_pmu_haswell_only_events,
                       x86_pmu_broadwell_events),
    .offcore = OFFCORE(0x1b7, 0x1bb, 26),
    .defaults = &skylake_defaults,
};

static const X86PmuModel skylake = {
    INTEL_V3("skylake", 100000, X86_PMU_V4), .pebs_format = 3,
    .lbr = { &x86_lbr_stack_ops, 32, 5, true },
    SANDYBRIDGE_EVENTS(x86_pmu_haswell_events, x86_pmu_broadwell_events,
                       x86_pmu_skylake_events),
    .offcore = OFFCORE(0x1b7, 0x1bb, 26),
    .defaults = &skylake_defaults,
};

#define INTEL_V5(_name, model_events)                                       \
    .name = _name, .ops = &x86_pmu_intel_ops,                               \
    .general_count = 8, .fixed_count = 3, .width = 48, .bus_khz = 100000,   \
    .features = X86_PMU_FULL_WIDTH | X86_PMU_V4 | X86_PMU_V5 |              \
                X86_PMU_PRECISE,                                            \
    .units = { NULL, &x86_metrics_unit },                                   \
    .events = { x86_pmu_architectural_events, x86_pmu_icelake_events,       \
                model_events, x86_pmu_broadwell_events }

static const X86PmuModel icelake = {
    INTEL_V5("icelake", x86_pmu_icelake_only_events),
    .slots = 5, .metric_count = 4, .pebs_format = 4,
    .lbr = { &x86_lbr_stack_ops, 32, 5, true },
    .offcore = OFFCORE(0x1b7, 0x1bb, 26),
    .defaults = &icelake_defaults,
};

static const X86PmuModel sapphire_rapids = {
    INTEL_V5("sapphire-rapids", x86_pmu_sapphire_rapids_events),
    .slots = 6, .metric_count = 8, .pebs_format = 5,
    .lbr = { &x86_lbr_arch_ops, 32, 0x3f },
    .offcore = OFFCORE(0x12a, 0x12b, 26),
    .defaults = &sapphire_rapids_defaults,
};

static const X86PmuModel k7 = {
    .name = "k7", .ops = &x86_pmu_amd_ops,
    .general_count = 4, .width = 48,
    .events = { x86_pmu_amd_events, x86_pmu_k7_events },
    .defaults = &k7_defaults,
};

/*
 * All Zen models have one name, because their saved states differ only in their
 * subsections.
 */
#define ZEN(...)                                                            \
    .name = "zen", .ops = &x86_pmu_amd_ops,                                 \
    .general_count = 4, .width = 48,                                        \
    .features = X86_PMU_CORE_EXT | X86_PMU_PRECISE,                         \
    .events = { x86_pmu_amd_events, x86_pmu_zen_events, __VA_ARGS__ },      \
    .units = { &x86_amd_l3_unit, &x86_amd_fabric_unit, &x86_ibs_unit },     \
    .defaults = &zen_defaults

static const X86PmuModel zen1 = { ZEN(x86_pmu_zen1_events) };
static const X86PmuModel zen2 = { ZEN(x86_pmu_zen2_events) };
static const X86PmuModel zen4 = {
    ZEN(x86_pmu_zen2_events, x86_pmu_zen4_events),
    .slots = 6, .lbr = { &x86_lbr_amd_ops, 16 },
};
static const X86PmuModel zen5 = {
    ZEN(x86_pmu_zen2_events, x86_pmu_zen4_events),
    .slots = 8, .lbr = { &x86_lbr_amd_ops, 16 },
};

/* This table maps the model numbers of Intel's family 6 to PMU models. */
static const struct {
    const X86PmuModel *model;
    uint8_t model_numbers[12];
} intel_models[] = {
    { &p6, { 0x01, 0x03, 0x05, 0x06, 0x07, 0x08, 0x09, 0x0a, 0x0b, 0x0d } },
    { &core2, { 0x0f, 0x16, 0x17, 0x1d } },
    { &nehalem, { 0x1a, 0x1e, 0x1f, 0x2e } },
    { &westmere, { 0x25, 0x2c, 0x2f } },
    { &sandybridge, { 0x2a, 0x2d, 0x3a, 0x3e } },
    { &haswell, { 0x3c, 0x3f, 0x45, 0x46 } },
    { &broadwell, { 0x3d, 0x47, 0x4f, 0x56 } },
    { &skylake, { 0x4e, 0x55, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 } },
    { &icelake, { 0x6a, 0x6c, 0x7d, 0x7e, 0x8c, 0x8d, 0xa7 } },
    { &sapphire_rapids, { 0x8f, 0xcf } },
};

static const X86PmuModel *find_intel_model(unsigned family,
                                           unsigned model_number)
{
    for (size_t i = 0;
         family == 6 && model_number && i < ARRAY_SIZE(intel_models); i++) {
        if (memchr(intel_models[i].model_numbers, (int)model_number,
                   sizeof(intel_models[i].model_numbers))) {
            return intel_models[i].model;
        }
    }
    return family == 15 ? &p4 : NULL;
}

static bool is_zen4_or_later(unsigned family, unsigned model_number)
{
    return family > 0x19 ||
           (family == 0x19 && (model_number >> 4 == 1 || model_number >= 0x60));
}

static const X86PmuModel *find_amd_model(unsigned family, unsigned model_number)
{
    if (family < 0x17) {
        return &k7;
    }
    if (is_zen4_or_later(family, model_number)) {
        return family > 0x19 ? &zen5 : &zen4;
    }
    /* Hygon's family 18h has the PMU of Zen 1. */
    return family > 0x18 || (family == 0x17 && model_number >= 0x30) ? &zen2
                                                                     : &zen1;
}

const X86PmuModel *x86_pmu_identify_host(bool is_amd, unsigned family,
                                         unsigned model_number)
{
    static const X86PmuModel architectural = {
        .name = "architectural",
        .ops = &x86_pmu_intel_ops,
        .events = { x86_pmu_architectural_events },
        .defaults = &skylake_defaults,
    };
    const X86PmuModel *intel = find_intel_model(family, model_number);

    if (is_amd) {
        return find_amd_model(family, model_number);
    }
    return intel && intel->fixed_count ? intel : &architectural;
}

/*
 * Return the features that AMD's hardware has, but that QEMU's CPU models do
 * not always enable.
 */
static uint32_t get_implied_amd_features(unsigned family, unsigned model_number)
{
    return (family == 0x15 ? X86_PMU_CORE_EXT : 0) |
           (is_zen4_or_later(family, model_number) ? X86_PMU_PERFMON_V2 : 0);
}

/*
 * Set @feature in @features if the CPU has the CPUID @flag in @word, and clear
 * it if the user has disabled that flag.
 */
static void apply_cpuid_flag(const CPUX86State *env, FeatureWord word,
                             uint64_t flag, uint32_t *features,
                             X86PmuFeature feature)
{
    if (env->features[word] & flag) {
        *features |= feature;
    } else if (env->user_features[word] & flag) {
        *features &= ~feature;
    }
}

const X86PmuModel *x86_pmu_identify_model(X86CPU *cpu, uint32_t *features,
                                          Error **errp)
{
    const CPUX86State *env = &cpu->env;
    Object *obj = OBJECT(cpu);
    g_autofree char *vendor = object_property_get_str(obj, "vendor",
                                                      &error_abort);
    unsigned family = object_property_get_uint(obj, "family", &error_abort);
    unsigned model_number = object_property_get_uint(obj, "model",
                                                     &error_abort);
    const X86PmuModel *model = NULL;

    if (IS_INTEL_CPU(env)) {
        model = find_intel_model(family, model_number);
    } else if ((IS_AMD_CPU(env) || g_str_equal(vendor, CPUID_VENDOR_HYGON)) &&
               family >= 6) {
        model = find_amd_model(family, model_number);
    }
    if (!model) {
        error_setg(errp, "vpmu has no PMU for %s family %u model %u", vendor,
                   family, model_number);
        error_append_hint(errp, "Use vpmu=off, or one of these CPUs: pentium2, "
                          "pentium3, pentium4, core2duo to Cooperlake, "
                          "Icelake-Server-v4 and later, SapphireRapids, or "
                          "any of AMD's from athlon on.\n");
        return NULL;
    }

    *features = model->features;
    if (model->ops == &x86_pmu_intel_ops) {
        apply_cpuid_flag(env, FEAT_1_ECX, CPUID_EXT_PDCM, features,
                         X86_PMU_FULL_WIDTH);
    } else if (model->ops == &x86_pmu_amd_ops) {
        *features |= get_implied_amd_features(family, model_number);
        apply_cpuid_flag(env, FEAT_8000_0001_ECX, CPUID_EXT3_PERFCORE, features,
                         X86_PMU_CORE_EXT);
        if (!(*features & X86_PMU_CORE_EXT)) {
            *features &= ~X86_PMU_PERFMON_V2;
        }
        apply_cpuid_flag(env, FEAT_8000_0022_EAX,
                         CPUID_8000_0022_EAX_PERFMON_V2, features,
                         X86_PMU_PERFMON_V2);
    }

    if ((*features & X86_PMU_PERFMON_V2) && !(*features & X86_PMU_CORE_EXT)) {
        error_setg(errp, "vpmu: perfmon-v2 needs perfctr-core=on");
        return NULL;
    }
    if ((*features & X86_PMU_CORE_EXT) && family != 0x15 && family < 0x17) {
        error_setg(errp, "vpmu: AMD's family %u has no perfctr-core: turn it "
                   "off, or use Opteron_G4 or later", family);
        return NULL;
    }
    if (model == &p4 && env->topo_info.threads_per_core > 2) {
        error_setg(errp, "vpmu: a Pentium 4 has at most 2 threads in a core: "
                   "give -smp threads=2");
        return NULL;
    }
    if (model->fixed_count && env->cpuid_level < 0xa) {
        error_setg(errp, "vpmu: guests find this PMU in CPUID leaf 10: "
                   "set level=10 or more");
        return NULL;
    }
    return model;
}
