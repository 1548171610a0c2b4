/*
 * Reading and writing a measurement as a baseline file, in the JSON format that
 * the gate's manual describes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdlib.h>
#include <string.h>
#include "profile/baseline.h"
#include "util/error.h"
#include "util/json-file.h"

#define FORMAT_KEY     "vpmu-baseline"
#define FORMAT_VERSION 1

/* Return the member @name of the object @node, or NULL unless it has @type. */
static JsonNode *get_member(JsonNode *node, const char *name, GType type)
{
    JsonNode *value = node && JSON_NODE_HOLDS_OBJECT(node)
        ? json_object_get_member(json_node_get_object(node), name) : NULL;

    return value && json_node_get_value_type(value) == type ? value : NULL;
}

/*
 * Return the member names of the object @node, which may be NULL.  The caller
 * frees the list, but not its elements.
 */
static GList *list_member_names(JsonNode *node)
{
    return node ? json_object_get_members(json_node_get_object(node)) : NULL;
}

static bool read_integer(JsonNode *node, const char *name, int64_t *number,
                         GError **error)
{
    JsonNode *value = get_member(node, name, G_TYPE_INT64);

    *number = value ? json_node_get_int(value) : -1;
    return *number >= 0 ||
           set_error(error, "'%s' must be a whole number, and not negative",
                     name);
}

static bool read_event_count(Measurement *measurement, JsonNode *root,
                             const char *event, GError **error)
{
    JsonNode *stacks = get_member(get_member(root, "stacks", JSON_TYPE_OBJECT),
                                  event, JSON_TYPE_OBJECT);
    g_autoptr(GList) names = list_member_names(stacks);
    int64_t number;
    EventCount *count;

    if (!read_integer(get_member(root, "counts", JSON_TYPE_OBJECT), event,
                      &number, error)) {
        return false;
    }
    count = measurement_add_count(measurement, event, number);
    for (const GList *name = names; name; name = name->next) {
        if (!read_integer(stacks, name->data, &number, error)) {
            return false;
        }
        count_table_add(count->stack_counts, name->data, number);
    }
    return true;
}

static Measurement *parse_measurement(JsonNode *root, GError **error)
{
    JsonNode *format = get_member(root, FORMAT_KEY, G_TYPE_INT64);
    JsonNode *machine = get_member(root, "machine", G_TYPE_STRING);
    g_autoptr(GList) events =
        list_member_names(get_member(root, "counts", JSON_TYPE_OBJECT));
    Measurement *measurement;

    if (format && json_node_get_int(format) != FORMAT_VERSION) {
        g_set_error(error, VPMU_ERROR, 0, "its format is %" G_GINT64_FORMAT
                    ", but this vpmu reads %d", json_node_get_int(format),
                    FORMAT_VERSION);
        return NULL;
    }
    if (!format || !machine || !events) {
        g_set_error(error, VPMU_ERROR, 0,
                    "the member \"%s\" is missing, empty or of the wrong type",
                    !format ? FORMAT_KEY : !machine ? "machine" : "counts");
        return NULL;
    }
    measurement = measurement_new(json_node_get_string(machine));
    for (const GList *event = events; event; event = event->next) {
        if (!read_event_count(measurement, root, event->data, error)) {
            measurement_free(measurement);
            return NULL;
        }
    }
    return measurement;
}

Measurement *baseline_read(const char *path, GError **error)
{
    g_autoptr(JsonNode) root = json_file_read(path, error);
    Measurement *measurement = root ? parse_measurement(root, error) : NULL;

    g_prefix_error(error, "cannot use the baseline '%s': ", path);
    return measurement;
}

/*
 * Return @stacks as an object with sorted keys, so that an updated baseline
 * differs only in the lines that changed.
 */
static JsonObject *serialize_stacks(GHashTable *stacks)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(stacks),
                                         (GCompareFunc)strcmp);
    JsonObject *object = json_object_new();

    for (const GList *name = names; name; name = name->next) {
        json_object_set_int_member(object, name->data,
                                   count_table_get(stacks, name->data));
    }
    return object;
}

bool baseline_write(const Measurement *measurement, const char *path,
                    GError **error)
{
    JsonObject *root = json_object_new(), *counts = json_object_new();
    JsonObject *stacks = json_object_new();
    g_autoptr(JsonNode) node = json_node_new(JSON_NODE_OBJECT);
    g_autofree char *json = NULL, *text = NULL;
    /* If @path is a symbolic link, its target is replaced. */
    g_autofree char *target = realpath(path, NULL);

    for (unsigned i = 0; i < measurement->counts->len; i++) {
        const EventCount *count = measurement->counts->pdata[i];

        json_object_set_int_member(counts, count->event, count->value);
        json_object_set_object_member(stacks, count->event,
                                      serialize_stacks(count->stack_counts));
    }
    json_object_set_int_member(root, FORMAT_KEY, FORMAT_VERSION);
    json_object_set_string_member(root, "machine", measurement->machine);
    json_object_set_object_member(root, "counts", counts);
    json_object_set_object_member(root, "stacks", stacks);
    json_node_take_object(node, root);
    json = json_to_string(node, true);
    text = g_strconcat(json, "\n", NULL);
    return g_file_set_contents(target ?: path, text, -1, error);
}
