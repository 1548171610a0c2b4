/*
 * The tutorial's workload: count pseudo-random words in a hash table, and
 * print the most frequent one.  Every run uses the same words.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef BUCKET_COUNT
#define BUCKET_COUNT 4096
#endif

enum { WORD_COUNT = 250000, WORD_LENGTH = 6, LETTER_COUNT = 4 };

typedef struct Entry {
    struct Entry *next;
    char word[WORD_LENGTH + 1];
    int count;
} Entry;

static Entry *buckets[BUCKET_COUNT];
static Entry *entries[WORD_COUNT];
static size_t entry_count;

static uint32_t generate_random(void)
{
    static uint32_t state = 1;

    state = state * 1664525 + 1013904223;
    return state >> 16;
}

static void generate_word(char *word)
{
    for (int i = 0; i < WORD_LENGTH; i++) {
        word[i] = (char)('a' + generate_random() % LETTER_COUNT);
    }
    word[WORD_LENGTH] = '\0';
}

/* Return the 32-bit FNV-1a hash of @word. */
static uint32_t hash_word(const char *word)
{
    uint32_t hash = 2166136261;

    while (*word) {
        hash = (hash ^ (uint8_t)*word++) * 16777619;
    }
    return hash;
}

/* Like strcmp(), whose symbol name would depend on the C library. */
static int compare_words(const char *left, const char *right)
{
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return *left - *right;
}

static Entry *find_entry(Entry *entry, const char *word)
{
    while (entry && compare_words(entry->word, word) != 0) {
        entry = entry->next;
    }
    return entry;
}

static Entry *add_entry(Entry **bucket, const char *word)
{
    Entry *entry = calloc(1, sizeof(*entry));

    if (!entry) {
        abort();
    }
    memcpy(entry->word, word, sizeof(entry->word));
    entry->next = *bucket;
    *bucket = entry;
    entries[entry_count++] = entry;
    return entry;
}

static void count_word(const char *word)
{
    Entry **bucket = &buckets[hash_word(word) % BUCKET_COUNT];
    Entry *entry = find_entry(*bucket, word);

    if (!entry) {
        entry = add_entry(bucket, word);
    }
    entry->count++;
}

/* Order entries by descending count, and then alphabetically. */
static int compare_entries(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;

    if (a->count != b->count) {
        return b->count - a->count;
    }
    return compare_words(a->word, b->word);
}

int main(void)
{
    char word[WORD_LENGTH + 1];

    for (int i = 0; i < WORD_COUNT; i++) {
        generate_word(word);
        count_word(word);
    }
    qsort((void *)entries, entry_count, sizeof(Entry *), compare_entries);
    printf("%zu distinct words; %s occurs %d times\n",
           entry_count, entries[0]->word, entries[0]->count);
    return 0;
}
