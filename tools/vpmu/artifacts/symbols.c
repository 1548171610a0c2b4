/*
 * Resolving addresses to the functions of a guest's kernel and its modules
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <fts.h>
#include <string.h>
#include "artifacts/symbols.h"

/* These are upper bounds for a module's section and for a kernel function. */
#define MAX_SECTION_SIZE  (16 << 20)
#define MAX_FUNCTION_SIZE (256 << 10)

typedef struct Function {
    uint64_t start, size;
    char *name;
} Function;

/**
 * Symbols:
 * @lines: the lines of a module's description, or NULL for the kernel
 * @directories: where to search for a module's file
 * @functions: an array of Function; NULL until a module's file has been
 *             searched for
 */
struct Symbols {
    GStrv lines;
    char **directories;
    GArray *functions;
};

enum { NAME_LINE, BUILD_ID_LINE, FIRST_SECTION_LINE };

static void clear_function(void *function)
{
    g_free(((Function *)function)->name);
}

static GArray *create_function_array(void)
{
    GArray *functions = g_array_new(false, false, sizeof(Function));

    g_array_set_clear_func(functions, clear_function);
    return functions;
}

/*
 * A line of @kallsyms is "ADDRESS TYPE NAME", followed for a module's symbol by
 * a tab and "[MODULE]".
 */
Symbols *symbols_new_for_kernel(char *kallsyms)
{
    Symbols *symbols = g_new0(Symbols, 1);
    char *line;

    symbols->functions = create_function_array();
    while ((line = strsep(&kallsyms, "\n"))) {
        Function function = { g_ascii_strtoull(line, &line, 16),
                              MAX_FUNCTION_SIZE };

        if (g_str_has_prefix(line, " t ") || g_str_has_prefix(line, " T ") ||
            g_str_has_prefix(line, " W ")) {
            function.name = g_strdelimit(g_strdup(line + 3), "\t", ' ');
            g_array_append_val(symbols->functions, function);
        }
    }
    return symbols;
}

Symbols *symbols_new_for_module(const char *description, char **directories)
{
    Symbols *symbols = g_new0(Symbols, 1);
    g_autofree char *padded_description = g_strconcat(description, "\n\n",
                                                      NULL);

    symbols->lines = g_strsplit(padded_description, "\n", -1);
    symbols->directories = directories;
    return symbols;
}

const char *symbols_get_module_name(const Symbols *symbols)
{
    return symbols->lines[NAME_LINE];
}

/*
 * Return the load address of the module's section @name, or 0 if it has none.
 */
static uint64_t get_section_address(const Symbols *symbols, const char *name)
{
    for (char **line = symbols->lines + FIRST_SECTION_LINE; *line; line++) {
        char *rest;
        uint64_t address = g_ascii_strtoull(*line, &rest, 16);

        if (*rest && g_str_equal(rest + 1, name)) {
            return address;
        }
    }
    return 0;
}

static bool may_contain_address(const Symbols *symbols, uint64_t address)
{
    for (char **line = symbols->lines + FIRST_SECTION_LINE; *line; line++) {
        if (**line &&
            address - g_ascii_strtoull(*line, NULL, 16) < MAX_SECTION_SIZE) {
            return true;
        }
    }
    return false;
}

static bool has_build_id(const char *path, const char *hex_digits)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GString) build_id = g_string_new(NULL);

    for (; hex_digits[0] && hex_digits[1]; hex_digits += 2) {
        g_string_append_c(build_id,
                          (char)(g_ascii_xdigit_value(hex_digits[0]) << 4 |
                                 g_ascii_xdigit_value(hex_digits[1])));
    }
    return file && g_mapped_file_get_length(file) &&
           memmem(g_mapped_file_get_contents(file),
                  g_mapped_file_get_length(file), build_id->str, build_id->len);
}

/*
 * Return the path of the file with the module's name and build ID, or NULL if
 * there is none.  The caller frees the result.
 */
static char *find_module_file(const Symbols *symbols)
{
    g_autofree char *expected_name =
        g_strconcat(symbols_get_module_name(symbols), ".ko", NULL);
    FTS *walk = fts_open(symbols->directories, FTS_PHYSICAL | FTS_COMFOLLOW |
                         FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL);
    char *path = NULL;
    const FTSENT *entry;

    while (walk && !path && (entry = fts_read(walk))) {
        g_autofree char *name = g_strdup(entry->fts_name);

        if (g_str_equal(g_strdelimit(name, "-", '_'), expected_name) &&
            has_build_id(entry->fts_path, symbols->lines[BUILD_ID_LINE])) {
            path = g_strdup(entry->fts_path);
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return path;
}

/*
 * Fill @symbols->functions from the module's file.  The host's objdump can read
 * the symbol table of any architecture.
 */
static void load_module_symbols(Symbols *symbols)
{
    g_autofree char *path = find_module_file(symbols);
    char *argv[] = {
        (char *)"objdump", (char *)"-t", (char *)"--", path, NULL
    };
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(\\w+) .{6}F (\\S+)\\s+(\\w+) (?:.* )?(\\S+)$",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *table = NULL;

    symbols->functions = create_function_array();
    if (path && !g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                              &table, NULL, NULL, &error)) {
        g_printerr("vpmu: a module's functions need binutils: %s\n",
                   error->message);
    }
    for (g_regex_match(pattern, table ?: "", 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) fields = g_match_info_fetch_all(match);
        uint64_t section = get_section_address(symbols, fields[2]);
        Function function = {
            section + g_ascii_strtoull(fields[1], NULL, 16),
            g_ascii_strtoull(fields[3], NULL, 16),
        };

        if (section) {
            function.name = g_strdup_printf("%s [%s]", fields[4],
                                            symbols_get_module_name(symbols));
            g_array_append_val(symbols->functions, function);
        }
    }
}

/*
 * If two symbols have the same address, the first wins: the second is an alias.
 */
const char *symbols_find(Symbols *symbols, uint64_t address)
{
    const Function *nearest = NULL;

    if (!symbols->functions && may_contain_address(symbols, address)) {
        load_module_symbols(symbols);
    }
    for (unsigned i = 0; symbols->functions && i < symbols->functions->len;
         i++) {
        const Function *function = &g_array_index(symbols->functions, Function,
                                                  i);

        if (address - function->start < function->size &&
            (!nearest || function->start > nearest->start)) {
            nearest = function;
        }
    }
    return nearest ? nearest->name : NULL;
}

void symbols_free(Symbols *symbols)
{
    g_strfreev(symbols->lines);
    g_clear_pointer(&symbols->functions, g_array_unref);
    g_free(symbols);
}

GStrv get_module_directories(const RunOptions *options,
                             const Artifacts *artifacts, const char *directory)
{
    g_autoptr(GStrvBuilder) directories = g_strv_builder_new();

    g_strv_builder_add(directories, directory);
    if (options->shares) {
        g_strv_builder_addv(directories, (const char **)options->shares);
    }
    if (artifacts->modules) {
        g_strv_builder_add(directories, artifacts->modules);
    }
    return g_strv_builder_end(directories);
}
