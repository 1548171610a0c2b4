/*
 * Strict reading of a JSON file that users edit and merge
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_JSON_FILE_H
#define VPMU_UTIL_JSON_FILE_H

#include <json-glib/json-glib.h>

/*
 * Parse the file at @path, which must be strict JSON with no duplicate key.
 * Return a new reference to its value, or NULL with the line number in @error.
 */
JsonNode *json_file_read(const char *path, GError **error);

#endif
