/*
 * Tests of the launcher's parser of QEMU's trace log
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/trace-json.h"
#include "suites.h"

/* The trace starts at 2001-09-09T01:46:40Z; the value is in microseconds. */
#define ORIGIN (1000000000ll * G_USEC_PER_SEC)

/* @timestamp is the expected JSON, or NULL if @line is not a trace event. */
static const struct {
    const char *line, *timestamp;
} lines[] = {
    { "2001-09-09T01:46:41.000250Z pmu_irq cpu 0", "\"ts\":1000250," },
    /* glib omits a fraction of zero. */
    { "2001-09-09T01:46:42Z pmu_irq cpu 0", "\"ts\":2000000," },
    { "2001-09-09T01:46:42Z" },
    { "qemu: unknown register 2001" },
    { "" },
};

START_TEST(test_timestamp_parsing)
{
    g_autoptr(GHashTable) named_threads = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GString) out = g_string_new("");
    TraceJson json = { ORIGIN, named_threads };
    const char *expected = lines[_i].timestamp;

    ck_assert(trace_json_append(&json, out, lines[_i].line) == !!expected);
    if (expected) {
        ck_assert_ptr_nonnull(strstr(out->str, expected));
        ck_assert_ptr_nonnull(strstr(out->str, "\"name\":\"pmu_irq\""));
    } else {
        ck_assert_str_eq(out->str, "");
    }
}
END_TEST

TCase *create_trace_tests(void)
{
    TCase *tests = tcase_create("trace");

    tcase_add_loop_test(tests, test_timestamp_parsing, 0, G_N_ELEMENTS(lines));
    return tests;
}
