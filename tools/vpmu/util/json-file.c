/*
 * Strict reading of a JSON file that users edit and merge
 *
 * json-glib accepts duplicate keys and octal numbers, and recurses without
 * limit.  So yajl validates the text first.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <yajl/yajl_parse.h>
#include "util/error.h"
#include "util/io.h"
#include "util/json-file.h"

#define MAX_DEPTH 32

/**
 * Validator: the state of yajl's callbacks
 * @key_sets: for each open object or array, the set of keys seen so far
 * @message: the reason why a callback rejected the text, or NULL
 */
typedef struct Validator {
    GPtrArray *key_sets;
    char *message;
} Validator;

static int open_container(void *opaque)
{
    Validator *validator = opaque;

    if (validator->key_sets->len == MAX_DEPTH) {
        validator->message = g_strdup_printf("nesting exceeds %d levels",
                                             MAX_DEPTH);
        return false;
    }
    g_ptr_array_add(validator->key_sets,
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                          NULL));
    return true;
}

static int close_container(void *opaque)
{
    GPtrArray *key_sets = ((Validator *)opaque)->key_sets;

    g_ptr_array_remove_index(key_sets, key_sets->len - 1);
    return true;
}

static int add_key(void *opaque, const unsigned char *text, size_t size)
{
    Validator *validator = opaque;
    GPtrArray *key_sets = validator->key_sets;
    char *key = g_strndup((const char *)text, size);

    if (!g_hash_table_add(key_sets->pdata[key_sets->len - 1], key)) {
        validator->message = g_strdup_printf("duplicate key \"%s\"", key);
    }
    return !validator->message;
}

/* yajl checks an integer's range only if it has a callback to pass it to. */
static int accept_integer(void *opaque, long long value)
{
    return true;
}

static unsigned get_line_number(const char *text, size_t offset)
{
    unsigned line_number = 1;

    for (size_t i = 0; i < offset; i++) {
        line_number += text[i] == '\n' ||
                       (text[i] == '\r' && text[i + 1] != '\n');
    }
    return line_number;
}

/*
 * Return NULL if the @size bytes of @text are valid JSON.  Otherwise return a
 * message, which the caller frees, and store the error's position in @offset.
 */
static char *validate_json(const char *text, size_t size, size_t *offset)
{
    static const yajl_callbacks callbacks = {
        .yajl_integer = accept_integer, .yajl_map_key = add_key,
        .yajl_start_map = open_container, .yajl_end_map = close_container,
        .yajl_start_array = open_container, .yajl_end_array = close_container,
    };
    g_autoptr(GPtrArray) key_sets =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    Validator validator = { key_sets };
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &validator);
    yajl_status status = yajl_parse(parser, (const unsigned char *)text, size);

    *offset = status == yajl_status_ok ? size : yajl_get_bytes_consumed(parser);
    if ((status ?: yajl_complete_parse(parser)) == yajl_status_error) {
        unsigned char *message = yajl_get_error(parser, false, NULL, 0);

        validator.message = g_strchomp(g_strdup((char *)message));
        yajl_free_error(parser, message);
    }
    yajl_free(parser);
    return validator.message;
}

/*
 * Validate @text like validate_json(), but first report invalid UTF-8 and merge
 * conflict markers, which a syntax error would obscure.
 */
static char *validate_text(const char *text, size_t size, size_t *offset)
{
    g_autoptr(GRegex) marker = g_regex_new("^(<{7}|={7}|>{7})",
                                           G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *invalid;
    int start;

    if (!g_utf8_validate_len(text, size, &invalid)) {
        *offset = invalid - text;
        return g_strdup("the text is not UTF-8");
    }
    if (g_regex_match(marker, text, 0, &match)) {
        g_match_info_fetch_pos(match, 0, &start, NULL);
        *offset = start;
        return g_strdup("a merge conflict marker: keep one side of the "
                        "conflict");
    }
    return validate_json(text, size, offset);
}

JsonNode *json_file_read(const char *path, GError **error)
{
    g_autofree char *contents = NULL, *message = NULL;
    size_t size, offset;
    const char *text;

    if (!g_file_get_contents(path, &contents, &size, error)) {
        return NULL;
    }
    text = g_str_has_prefix(contents, UTF8_BOM) ? contents + strlen(UTF8_BOM)
                                                : contents;
    message = validate_text(text, size - (text - contents), &offset);
    if (message) {
        g_set_error(error, VPMU_ERROR, 0, "%s:%u: %s", path,
                    get_line_number(text, offset), message);
        return NULL;
    }
    return json_from_string(text, error);
}
