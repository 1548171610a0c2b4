/*
 * The file format that "vpmu run --record" writes and "vpmu replay" reads
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <string.h>
#include "config/record-file.h"
#include "util/error.h"
#include "util/io.h"
#include "util/subprocess.h"

#define MAX_LINE_LENGTH 65536
#define MAX_SETTINGS    100
#define BLANKS          " \t\f\v"

GString *record_format_header(const RunOptions *options)
{
    GString *text = g_string_new(RECORD_MAGIC " " RECORD_VERSION "\n");
    g_autofree char *command = format_shell_command(options->command);

    g_string_append_printf(text, "# %s\n", g_strdelimit(command, "\r\n", ' '));
    g_string_append_printf(text, "machine %s\nsmp %u\n", options->machine->name,
                           options->cpu_count);
    if (options->cpu) {
        g_string_append_printf(text, "cpu %s\n", options->cpu);
    }
    for (char **setting = options->settings; setting && *setting; setting++) {
        if (parse_cpu_flag(*setting, "vpmu-check") < 0) {
            g_string_append_printf(text, "set %s\n", *setting);
        }
    }
    return text;
}

/*
 * Append @c to @line, folding case and runs of blanks, and dropping a byte
 * order mark.  Return false if @c is not valid outside a comment.
 */
static bool append_character(GString *line, int c)
{
    if (c && strchr(BLANKS, c)) {
        if (line->len && line->str[line->len - 1] != ' ') {
            g_string_append_c(line, ' ');
        }
        return true;
    }
    g_string_append_c(line, g_ascii_tolower((char)c));
    if (g_str_equal(line->str, UTF8_BOM)) {
        g_string_truncate(line, 0);
    }
    return c && (g_ascii_isgraph(c) || g_str_has_prefix(UTF8_BOM, line->str));
}

/*
 * Read one line into @reader->line.  Return false at the end of the file, or
 * with @error set on failure.
 */
static bool read_line(RecordReader *reader, GError **error)
{
    bool in_comment = false;
    int c = feof(reader->file) ? EOF : getc(reader->file);

    if (c == '\n' && reader->after_carriage_return) {
        c = getc(reader->file);
    }
    if (c == EOF) {
        return ferror(reader->file) &&
               set_error(error, "%s", g_strerror(errno));
    }
    reader->line_number++;
    g_string_truncate(reader->line, 0);
    for (; c != EOF && c != '\n' && c != '\r'; c = getc(reader->file)) {
        in_comment |= c == '#';
        if (!in_comment && !append_character(reader->line, c)) {
            return set_error(
                error,
                "the byte 0x%02x is not plain text: save the "
                "file as ASCII or UTF-8, with other characters only "
                "in comments",
                c);
        }
        if (reader->line->len > MAX_LINE_LENGTH) {
            return set_error(error, "the line has over %d characters",
                             MAX_LINE_LENGTH);
        }
    }
    if (ferror(reader->file)) {
        return set_error(error, "%s", g_strerror(errno));
    }
    reader->after_carriage_return = c == '\r';
    g_string_truncate(reader->line, strlen(g_strchomp(reader->line->str)));
    return true;
}

bool record_read_next_line(RecordReader *reader, GError **error)
{
    while (read_line(reader, error)) {
        if (reader->line->len) {
            return true;
        }
    }
    g_string_truncate(reader->line, 0);
    return false;
}

/* Return the rest of the line if its first word is @keyword, or else NULL. */
static const char *match_keyword(const RecordReader *reader,
                                 const char *keyword)
{
    const char *line = reader->line->str;
    size_t length = strlen(keyword);

    return strncmp(line, keyword, length) == 0 && line[length] == ' '
           ? line + length + 1 : NULL;
}

static bool read_version(RecordReader *reader, GError **error)
{
    const char *version = record_read_next_line(reader, error)
                              ? match_keyword(reader, RECORD_MAGIC)
                              : NULL;

    if (!version) {
        return !*error &&
               set_error(error, "not a record: the first line must be "
                                "'" RECORD_MAGIC " " RECORD_VERSION "'");
    }
    reader->needs_end_line = g_str_equal(version, RECORD_VERSION);
    return reader->needs_end_line || g_str_equal(version, "1") ||
           set_error(error,
                     "the record's format is %s, but this vpmu reads 1 "
                     "and " RECORD_VERSION,
                     version);
}

bool record_check_end(RecordReader *reader, GError **error)
{
    if (g_str_equal(reader->line->str, RECORD_END_LINE)) {
        reader->needs_end_line = false;
        if (record_read_next_line(reader, error)) {
            return set_error(error, "nothing may follow the line "
                             "'" RECORD_END_LINE "'");
        }
        return !*error;
    }
    return reader->line->len || !reader->needs_end_line ||
           set_error(error, "the record is truncated: in format " RECORD_VERSION
                     " the last line is '" RECORD_END_LINE "'");
}

bool record_read_header(RecordReader *reader, RunOptions *options,
                        GError **error)
{
    if (!read_version(reader, error)) {
        return false;
    }
    if (!record_read_next_line(reader, error) ||
        !match_keyword(reader, "machine")) {
        return !*error && set_error(error, "'machine NAME' must come next");
    }
    options->machine = machine_find(match_keyword(reader, "machine"), error);
    options->cpu_count = 1;
    while (!*error && record_read_next_line(reader, error)) {
        if (match_keyword(reader, "smp")) {
            options_set_cpu_count(options, match_keyword(reader, "smp"), error);
        } else if (match_keyword(reader, "cpu")) {
            g_free(options->cpu);
            options->cpu = g_strdup(match_keyword(reader, "cpu"));
        } else if (!match_keyword(reader, "set")) {
            break;
        } else if (options_add_setting(options, match_keyword(reader, "set"),
                                       error) &&
                   g_strv_length(options->settings) > MAX_SETTINGS) {
            return set_error(error, "there are over %d settings", MAX_SETTINGS);
        }
    }
    return !*error;
}
