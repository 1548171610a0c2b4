/*
 * The log of the rules that a guest's driver has violated
 *
 * docs/reference/check.md explains each rule.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "qemu/lockable.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/check/violation.h"

/* This limit keeps a faulty guest from flooding the terminal. */
#define MAX_VIOLATIONS 100

/* @is_deferred is the result of pmu_rule_is_deferred(). */
static const struct {
    const char *name, *message;
    bool is_deferred;
} rules[PMU_RULE__MAX] = {
    [PMU_RULE_SDAR_MODE] = {
        "sdar-mode",
        "on POWER9, SDAR_MODE must be 0 while marked sampling is on" },
    [PMU_RULE_P6_ENABLE] = {
        "p6-enable",
        "the enable bit of EVNTSEL1 does nothing; EVNTSEL0's gates both "
        "counters" },
    [PMU_RULE_SIGN_EXTENSION] = {
        "sign-extension",
        "only 32 bits are written, and bit 31 fills the rest" },
    [PMU_RULE_RESERVED_BITS] = {
        "reserved-bits", "the write sets reserved or read-only bits" },
    [PMU_RULE_UNMODELLED] = {
        "unmodelled-event", "this event is not modelled, and counts 0" },
    [PMU_RULE_UNACKNOWLEDGED] = {
        "unacknowledged",
        "a counter overflowed again, and its last overflow was never "
        "acknowledged", true },
    [PMU_RULE_MASKED_LVTPC] = {
        "masked-lvtpc", "an overflow's interrupt is lost, as LVTPC is masked",
        true },
    [PMU_RULE_SATURATED] = {
        "saturated",
        "the counter was read after it stuck at its top, and events are lost" },
    [PMU_RULE_STALE_REWRITE] = {
        "stale-rewrite",
        "the counter was written twice, the second time with its previous "
        "period, which hardware takes and vpmu's quirk ignores" },
    [PMU_RULE_SHORT_PERIOD] = {
        "short-period",
        "the counter overflowed again within the handler of its overflow",
        true },
    [PMU_RULE_HOST_USER] = {
        "host-user",
        "FCnP0 does not freeze a hypervisor's own user mode; FCnP1 does" },
    [PMU_RULE_OVERTAKEN] = {
        "overtaken",
        "another interrupt is taken before the overflow's, whose registers "
        "will not be those of the sample", true },
    [PMU_RULE_NOT_ENABLED] = {
        "not-enabled",
        "the counter is read, but was never enabled after it got its event" },
    [PMU_RULE_NO_MODE] = {
        "no-mode",
        "the counter is read, but counts in no privilege mode at all" },
    [PMU_RULE_NO_INTERRUPT] = {
        "no-interrupt",
        "the counter was given a period, and overflowed with its interrupt "
        "disabled" },
    [PMU_RULE_PERIOD_SIGN] = {
        "period-sign",
        "the counter starts from what looks like its period; it counts up, so "
        "subtract that from where it overflows" },
    [PMU_RULE_NOT_RELOADED] = {
        "not-reloaded",
        "the handler let the counter go on after its overflow with no new "
        "period" },
    [PMU_RULE_STARTS_OVERFLOWED] = {
        "starts-overflowed",
        "the counter is given a value with its top bit set, which is an "
        "overflow already" },
    [PMU_RULE_NO_REGISTER] = {
        "no-register", "the write is to a register that this PMU lacks" },
    [PMU_RULE_UNREAD] = {
        "unread", "this clears the counter, whose count was never read" },
    [PMU_RULE_BAD_BUFFER] = {
        "bad-buffer",
        "a record is lost, as this address of its buffer is not writable "
        "memory", true },
    [PMU_RULE_UNSHIFTED_ENABLE] = {
        "unshifted-enable",
        "hardware takes this write as a clear command, and legacy-lane-enable "
        "as an enable command in the wrong field" },
};

/**
 * Violation: one entry of the log
 * @name, @index: the register
 * @location: the register, its value, the CPU and the PC, as text
 */
typedef struct Violation {
    PmuRule rule;
    const char *name;
    int64_t index;
    char *location;
    PmuCallchain callchain;
} Violation;

static struct {
    QemuSpin lock;
    Violation entries[MAX_VIOLATIONS];
    unsigned count;
} violations;

bool pmu_rule_is_deferred(PmuRule rule)
{
    return rules[rule].is_deferred;
}

/*
 * Append @violation to the log and return its number.  Return -1 if the log is
 * full, or has an entry for the same rule and register.
 */
static int append_violation(const Violation *violation)
{
    QEMU_LOCK_GUARD(&violations.lock);
    for (unsigned i = 0; i < violations.count; i++) {
        const Violation *other = &violations.entries[i];

        if (other->rule == violation->rule &&
            other->index == violation->index &&
            g_str_equal(other->name, violation->name)) {
            return -1;
        }
    }
    if (violations.count == MAX_VIOLATIONS) {
        return -1;
    }
    violations.entries[violations.count] = *violation;
    return (int)violations.count++;
}

void pmu_report_violation_at(const PmuCallchain *callchain, PmuRule rule,
                             const char *name, int64_t index, uint64_t value)
{
    GString *location = g_string_new(name);
    int number;

    if (index != PMU_NO_INDEX) {
        g_string_append_printf(location, " 0x%" PRIx64, index);
    }
    g_string_append_printf(location, ", value 0x%" PRIx64, value);
    if (callchain->cpu >= 0) {
        g_string_append_printf(location, ", cpu %d", callchain->cpu);
    }
    if (callchain->depth) {
        g_string_append_printf(location, ", pc 0x%" PRIx64, callchain->pc[0]);
    }
    number = append_violation(
        &(Violation) { rule, name, index, location->str, *callchain });
    if (number >= 0) {
        warn_report("vpmu check: %s: %s: %s%s", rules[rule].name, location->str,
                    rules[rule].message, number == MAX_VIOLATIONS - 1
                                         ? "; no more will be reported" : "");
    }
    /* A new log entry has taken ownership of the characters. */
    g_string_free(location, number < 0);
}

const char *pmu_violation_get_rule_name(unsigned number)
{
    QEMU_LOCK_GUARD(&violations.lock);
    return number < violations.count
           ? rules[violations.entries[number].rule].name : NULL;
}

PmuMistakeInfoList *pmu_list_violations(void)
{
    PmuMistakeInfoList *list = NULL, **tail = &list;

    QEMU_LOCK_GUARD(&violations.lock);
    for (unsigned i = 0; i < violations.count; i++) {
        const Violation *violation = &violations.entries[i];
        PmuMistakeInfo *info = g_new0(PmuMistakeInfo, 1);

        info->rule = g_strdup(rules[violation->rule].name);
        info->where = g_strdup(violation->location);
        info->stack = pmu_callchain_to_list(&violation->callchain);
        QAPI_LIST_APPEND(tail, info);
    }
    return list;
}
