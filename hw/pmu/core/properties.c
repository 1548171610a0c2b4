/*
 * The vpmu properties of a CPU: their accessors, defaults and validation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/util.h"
#include "qapi/visitor.h"
#include "qemu/accel.h"
#include "qemu/host-utils.h"
#include "qemu/units.h"
#include "hw/core/boards.h"
#include "hw/core/qdev-properties.h"
#include "hw/core/qdev-prop-internal.h"
#include "hw/pmu/core/cpu.h"
#include "hw/pmu/core/properties.h"
#include "hw/pmu/uarch/memory.h"
#include "system/qtest.h"
#include "system/tcg.h"

#define MIN_HZ          1000
#define MAX_HZ          100000000000ull
#define MAX_LINE_SIZE   256
#define MAX_WAYS        64
#define MAX_CACHE_SIZE  (1 * GiB)
#define MAX_TLB_ENTRIES 65536

/* The stack and heap of a vCPU's thread need this much, besides its caches. */
#define VCPU_OVERHEAD (128 * MiB)

static void get_cycle_mode(Object *obj, Visitor *v, const char *name,
                           void *opaque, Error **errp)
{
    int mode = *(PmuCycleMode *)object_field_prop_ptr(obj, opaque);

    visit_type_enum(v, name, &mode, &PmuCycleMode_lookup, errp);
}

static void set_cycle_mode(Object *obj, Visitor *v, const char *name,
                           void *opaque, Error **errp)
{
    PmuOptions *options = container_of(object_field_prop_ptr(obj, opaque),
                                       PmuOptions, cycles);
    g_autofree char *text = NULL;
    int mode;

    if (!visit_type_str(v, name, &text, errp)) {
        return;
    }
    mode = qapi_enum_parse(&PmuCycleMode_lookup, text, -1, NULL);
    if (mode < 0) {
        error_setg(errp, "%s must be instructions, clock or penalties, "
                   "not '%s'", name, text);
        return;
    }
    options->cycles = mode;
    options->cycles_chosen = true;
}

/*
 * Store the default directly.  QOM would call set_cycle_mode(), which marks the
 * value as chosen by the user.
 */
static void init_cycle_mode(Object *obj, ObjectProperty *op)
{
    const Property *prop = op->opaque;

    *(PmuCycleMode *)object_field_prop_ptr(obj, prop) = prop->defval.u;
}

static void set_default_cycle_mode(ObjectProperty *op, const Property *prop)
{
    object_property_set_default_str(op, PmuCycleMode_str(prop->defval.u));
    op->init = init_cycle_mode;
}

const PropertyInfo pmu_prop_cycle_mode = {
    .type = "PmuCycleMode",
    .description = "what a cycle is: instructions, clock or penalties",
    .enum_table = &PmuCycleMode_lookup,
    .get = get_cycle_mode,
    .set = set_cycle_mode,
    .set_default_value = set_default_cycle_mode,
};

static void set_clock_mode(Object *obj, Visitor *v, const char *name,
                           void *opaque, Error **errp)
{
    g_autofree char *text = NULL;
    int mode;

    if (!visit_type_str(v, name, &text, errp)) {
        return;
    }
    mode = qapi_enum_parse(&PmuClockMode_lookup, text, -1, NULL);
    if (mode < 0) {
        error_setg(errp, "%s must be auto or host, not '%s'", name, text);
        return;
    }
    *(PmuClockMode *)object_field_prop_ptr(obj, opaque) = mode;
}

const PropertyInfo pmu_prop_clock_mode = {
    .type = "PmuClockMode",
    .description = "what drives the guest's clock: auto or host",
    .enum_table = &PmuClockMode_lookup,
    .get = qdev_propinfo_get_enum,
    .set = set_clock_mode,
    .set_default_value = qdev_propinfo_set_default_value_enum,
};

/* vpmu-precise also accepts each of QEMU's spellings of a boolean. */
static void set_precision(Object *obj, Visitor *v, const char *name,
                          void *opaque, Error **errp)
{
    g_autofree char *text = NULL;
    int precision;
    bool on;

    if (!visit_type_str(v, name, &text, errp)) {
        return;
    }
    precision = qapi_enum_parse(&PmuPrecision_lookup, text, -1, NULL);
    if (qapi_bool_parse(name, text, &on, NULL)) {
        precision = on ? PMU_PRECISION_ON : PMU_PRECISION_OFF;
    } else if (precision < 0) {
        error_setg(errp, "%s must be on, off or auto, not '%s'", name, text);
        return;
    }
    *(PmuPrecision *)object_field_prop_ptr(obj, opaque) = precision;
}

const PropertyInfo pmu_prop_precision = {
    .type = "PmuPrecision",
    .description = "precise sampling: on, off, or auto where the CPU has it",
    .enum_table = &PmuPrecision_lookup,
    .get = qdev_propinfo_get_enum,
    .set = set_precision,
    .set_default_value = qdev_propinfo_set_default_value_enum,
};

bool pmu_options_resolve_precise(const PmuOptions *options,
                                 const char *unsupported_reason,
                                 bool is_default, bool *is_enabled,
                                 Error **errp)
{
    if (!tcg_enabled() && !qtest_enabled()) {
        unsupported_reason = "it needs -accel tcg";
    }
    if (unsupported_reason && options->precise == PMU_PRECISION_ON) {
        error_setg(errp, "vpmu-precise cannot be on: %s", unsupported_reason);
        return false;
    }
    *is_enabled = !unsupported_reason &&
                  options->precise != PMU_PRECISION_OFF &&
                  (options->precise != PMU_PRECISION_DEFAULT || is_default);
    return true;
}

/*
 * Apply @defaults to @geometry, and validate it.  @entry_size is the line size
 * for a cache, and 1 for a TLB.
 */
static bool complete_geometry(PmuGeometry *geometry,
                              const PmuGeometry *defaults, const char *name,
                              uint32_t entry_size, Error **errp)
{
    const char *size_name = entry_size == 1 ? "entries" : "size";
    uint64_t max_size = entry_size == 1 ? MAX_TLB_ENTRIES : MAX_CACHE_SIZE;
    uint64_t set_size;

    geometry->size = geometry->size ?: defaults->size;
    geometry->ways = geometry->ways ?: defaults->ways;

    if (geometry->ways > MAX_WAYS) {
        error_setg(errp, "vpmu-%s-ways must be at most %d", name, MAX_WAYS);
        return false;
    }
    if (geometry->size > max_size) {
        error_setg(errp, "vpmu-%s-%s must be at most %" PRIu64, name, size_name,
                   max_size);
        return false;
    }
    set_size = (uint64_t)geometry->ways * entry_size;
    if (geometry->size % set_size ||
        !is_power_of_2(geometry->size / set_size)) {
        error_setg(errp, "vpmu-%s-%s is %" PRIu64 ", but with vpmu-%s-ways=%u "
                   "it must be %" PRIu64 " times a power of two", name,
                   size_name, geometry->size, name, geometry->ways, set_size);
        return false;
    }
    return true;
}

/*
 * If the CPU's L2 is its last level, either the vpmu-l2-* or the vpmu-llc-*
 * properties may describe it.
 */
static bool complete_l2_and_llc(PmuOptions *options,
                                const PmuOptions *defaults, Error **errp)
{
    PmuGeometry *l2 = &options->l2, *llc = &options->llc;
    uint32_t line = options->line_size;

    if (defaults->l2.size) {
        return complete_geometry(l2, &defaults->l2, "l2", line, errp) &&
               complete_geometry(llc, &defaults->llc, "llc", line, errp);
    }
    if (!l2->size && !l2->ways) {
        return complete_geometry(llc, &defaults->llc, "llc", line, errp);
    }
    if (llc->size || llc->ways) {
        error_setg(errp, "this CPU's second level is its last: give vpmu-l2-* "
                   "or vpmu-llc-*, not both");
        return false;
    }
    *llc = *l2;
    *l2 = (PmuGeometry) { 0 };
    return complete_geometry(llc, &defaults->llc, "l2", line, errp);
}

static bool check_accelerator(const PmuOptions *options, Error **errp)
{
    if (!(options->abilities & PMU_CAN_USE_KVM)) {
        if (tcg_enabled() || qtest_enabled()) {
            return true;
        }
        error_setg(errp, "vpmu=on does not work with the %s accelerator: "
                   "use -accel tcg, or vpmu=off", current_accel_name());
        return false;
    }
    if (options->cycles == PMU_CYCLES_PENALTIES) {
        error_setg(errp, "vpmu-cycles=penalties needs the models of "
                   "-accel tcg");
        return false;
    }
    if (pmu_faults_any(&options->faults) && !options->host_perf) {
        error_setg(errp, "KVM delivers the interrupts, so they cannot be "
                   "delayed, dropped or repeated: use -accel tcg");
        return false;
    }
    return true;
}

static bool check_capabilities(const PmuOptions *options, Error **errp)
{
    const struct {
        bool is_set;
        PmuAbility capability;
        const char *name;
    } features[] = {
        { options->counters, PMU_CAN_LOSE_COUNTERS, "vpmu-counters" },
        { options->counter_bits, PMU_CAN_LOSE_BITS, "vpmu-counter-bits" },
        { options->host_perf, PMU_CAN_USE_HOST_PERF, "vpmu-host-perf" },
    };

    for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
        if (features[i].is_set &&
            !(options->abilities & features[i].capability)) {
            error_setg(errp, "this PMU cannot honour %s under the %s "
                       "accelerator: leave it out", features[i].name,
                       current_accel_name());
            return false;
        }
    }
    return true;
}

/*
 * All vCPUs must agree on vpmu-clock and vpmu-line-size, because they share the
 * virtual clock and the translated code.
 */
static bool check_other_cpus(const PmuOptions *options, Error **errp)
{
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        const PmuCpu *other = cpu->pmu.vcpu;

        if (other && other->options->line_size != options->line_size) {
            error_setg(errp, "vpmu-line-size must be the same as on CPU %d",
                       cpu->cpu_index);
            return false;
        }
        if (other && other->options->clock != options->clock) {
            error_setg(errp, "vpmu-clock must be the same as on CPU %d",
                       cpu->cpu_index);
            return false;
        }
    }
    return true;
}

/*
 * Reject cache sizes that would later cause a failed allocation or invoke the
 * host's OOM killer.
 */
static bool check_host_memory(const PmuOptions *options, Error **errp)
{
    uint64_t line_count = (2 * (options->l1i.size + options->l1d.size) +
                           options->l2.size + options->llc.size) /
                          options->line_size;
    uint64_t size = line_count * sizeof(uint64_t);
    uint64_t total = size * current_machine->smp.cpus;
    g_autofree void *allocation = NULL;

    if (!tcg_enabled()) {
        return true;
    }
    if (total <= (qemu_get_host_physmem() ?: SIZE_MAX)) {
        allocation = g_try_malloc(size + MIN(size, VCPU_OVERHEAD));
    }
    if (!allocation) {
        error_setg(errp, "there is no memory for cache models of %" PRIu64
                   " MiB: lower vpmu-llc-size, vpmu-l2-size, vpmu-l1i-size "
                   "or vpmu-l1d-size, or raise vpmu-line-size",
                   DIV_ROUND_UP(total, MiB));
    }
    return allocation;
}

bool pmu_options_complete(PmuOptions *options, const PmuOptions *defaults,
                          Error **errp)
{
    uint32_t line = options->line_size ?: defaults->line_size;

    if (!check_accelerator(options, errp) ||
        !check_capabilities(options, errp)) {
        return false;
    }

    options->hz = options->hz ?: defaults->hz;
    if (options->hz < MIN_HZ || options->hz > MAX_HZ) {
        error_setg(errp, "vpmu-hz must be between %d and %llu", MIN_HZ, MAX_HZ);
        return false;
    }

    options->line_size = line;
    if (!is_power_of_2(line) || line < 1 << PMU_MIN_LINE_BITS ||
        line > MAX_LINE_SIZE) {
        error_setg(errp, "vpmu-line-size must be a power of two from %d to %d",
                   1 << PMU_MIN_LINE_BITS, MAX_LINE_SIZE);
        return false;
    }

    return
        complete_geometry(&options->l1i, &defaults->l1i, "l1i", line, errp) &&
        complete_geometry(&options->l1d, &defaults->l1d, "l1d", line, errp) &&
        complete_l2_and_llc(options, defaults, errp) &&
        complete_geometry(&options->itlb, &defaults->itlb, "itlb", 1, errp) &&
        complete_geometry(&options->dtlb, &defaults->dtlb, "dtlb", 1, errp) &&
        check_other_cpus(options, errp) && check_host_memory(options, errp);
}
