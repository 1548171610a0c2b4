/*
 * The file format that "vpmu run --record" writes and "vpmu replay" reads
 *
 * The launcher writes and parses the header, which holds the machine's options,
 * and the end line.  QEMU writes and parses every line between them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_CONFIG_RECORD_FILE_H
#define VPMU_CONFIG_RECORD_FILE_H

#include <stdio.h>
#include "config/options.h"

/* The first line of a record consists of these two words. */
#define RECORD_MAGIC   "vpmu-record"
#define RECORD_VERSION "2"

/* This is the last line of a record, except in format 1. */
#define RECORD_END_LINE "end"

/**
 * RecordReader:
 * @file: the record, which the caller opens
 * @line: the current line, in lower case, with single spaces and without its
 *        comment; empty at the end of the record
 * @line_number: the number of the line that was read last
 * @after_carriage_return: that line ended with CR, which an LF may follow
 * @needs_end_line: the format requires an end line, and none has been read
 */
typedef struct RecordReader {
    FILE *file;
    GString *line;
    uint64_t line_number;
    bool after_carriage_return;
    bool needs_end_line;
} RecordReader;

/* Return the header of a record for @options.  The caller frees the result. */
GString *record_format_header(const RunOptions *options);

/*
 * Parse the header into the zeroed @options.  Afterwards @reader->line is the
 * first line after the header, or empty if there is none.
 */
bool record_read_header(RecordReader *reader, RunOptions *options,
                        GError **error);

/*
 * Advance @reader to the next line that is not blank or a comment.  Return
 * false at the end of the file, or with @error set on failure.
 */
bool record_read_next_line(RecordReader *reader, GError **error);

/*
 * If @reader->line is the end line, check that nothing follows it, and make the
 * line empty.  At the end of the file, check that no end line is missing.
 */
bool record_check_end(RecordReader *reader, GError **error);

#endif
