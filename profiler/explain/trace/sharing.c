#include "profiler/explain/trace/sharing.h"

#include "kernels/base/team.h"

#include <stdlib.h>

/* 16 MiB for each kind of set, and 64 MiB for the writers. */
enum { SET_WORDS_MAX = 1 << 21, ENTRIES_MAX = 1 << 25 };

static int64_t followed_entries(const struct line_users *users)
{
    return users->words * 64 << (users->line_bits - users->entry_bits);
}

static void lay_out(struct line_users *users)
{
    users->words = 0;
    for (int array = 0; array < users->map->count; array++) {
        const struct mapped_array *mapped = &users->map->arrays[array];
        if (mapped->role >= ARRAY_X && users->threads > 1)
            users->words += divide_up(mapped->bytes, INT64_C(64) << (users->line_bits + users->rate_bits));
        users->first_words[array + 1] = users->words;
    }
}

bool line_users_start(struct line_users *users)
{
    lay_out(users);
    while (users->words * users->threads > SET_WORDS_MAX || followed_entries(users) > ENTRIES_MAX) {
        users->rate_bits++;
        lay_out(users);
    }
    size_t words = users->words * users->threads + 1;
    users->read = calloc(words, sizeof *users->read);
    users->written = calloc(words, sizeof *users->written);
    users->in_common = calloc(words, sizeof *users->in_common);
    users->writers = calloc(followed_entries(users) + 1, sizeof *users->writers);
    return users->read && users->written && users->in_common && users->writers;
}

void line_users_note(struct line_users *users, int thread, int array, uint64_t offset_bytes, bool stores)
{
    /* Without salt, so that the same lines are followed in x and in y. */
    uint64_t line = offset_bytes >> users->line_bits;
    if (users->rate_bits > 0 && !is_followed(line, users->rate_bits, 0))
        return;
    line = users->first_words[array] * 64 + (line >> users->rate_bits);
    bit_set((stores ? users->written : users->read) + thread * users->words, line);
    if (!role_is_written(users->map->arrays[array].role))
        return;

    uint64_t within_line = offset_bytes & ((1U << users->line_bits) - 1);
    uint16_t *writer = &users->writers[(line << users->line_bits | within_line) >> users->entry_bits];
    if (*writer && *writer != thread + 1) {
        bit_set(users->in_common + thread * users->words, line);
        if (stores)
            bit_set(users->in_common + (*writer - 1) * users->words, line);
    }
    if (stores)
        *writer = (uint16_t)(thread + 1);
}

/* The threads that have a part in any of 64 lines. */
struct party {
    int count;
    struct {
        int thread, group;
        uint64_t lines;
    } members[THREADS_MAX];
};

enum part { READS, WRITES, USES_COMMON_ENTRY, USES_OWN_ENTRIES };

static void gather(const struct line_users *users, const struct trace *trace, enum part part, int64_t word,
                   struct party *party)
{
    party->count = 0;
    for (int thread = 0; thread < users->threads; thread++, word += users->words) {
        uint64_t lines = part == READS    ? users->read[word]
                         : part == WRITES ? users->written[word]
                         : part == USES_COMMON_ENTRY
                             ? users->in_common[word]
                             : (users->read[word] | users->written[word]) & ~users->in_common[word];
        if (!lines)
            continue;
        party->members[party->count].thread = thread;
        party->members[party->count].group = thread / trace->threads_per_group;
        party->members[party->count++].lines = lines;
    }
}

static void count_pairs(const struct party *first, const struct party *second, enum sharing_kind kind,
                        struct trace_sharing *sharing)
{
    uint64_t shared = 0;
    for (int i = 0; i < first->count; i++) {
        int64_t *row = sharing->pairs[kind][first->members[i].group];
        for (int j = 0; j < second->count; j++) {
            uint64_t both = first->members[i].lines & second->members[j].lines;
            if (!both || first->members[i].thread == second->members[j].thread)
                continue;
            row[second->members[j].group] += (int64_t)__builtin_popcountll(both) * sharing->one_line_in;
            shared |= both;
        }
    }
    sharing->lines[kind] += (int64_t)__builtin_popcountll(shared) * sharing->one_line_in;
}

static int64_t first_word_of_y(const struct line_users *users)
{
    for (int array = 0; array < users->map->count; array++)
        if (users->map->arrays[array].role == ARRAY_Y)
            return users->first_words[array];
    return 0;
}

void line_users_count(const struct line_users *users, struct trace *trace)
{
    struct trace_sharing *sharing = &trace->sharing;
    struct party writers;
    struct party others;
    int64_t y_word = first_word_of_y(users);
    sharing->one_line_in = 1 << users->rate_bits;
    for (int array = 0; array < users->map->count; array++) {
        enum array_role role = users->map->arrays[array].role;
        for (int64_t word = users->first_words[array]; word < users->first_words[array + 1]; word++) {
            if (role == ARRAY_X || role == ARRAY_STAGED_X) {
                gather(users, trace, READS, word, &others);
                count_pairs(&others, &others, SHARING_READ, sharing);
            }
            if (role == ARRAY_X && sharing->has_solver) {
                gather(users, trace, WRITES, y_word + word - users->first_words[array], &writers);
                count_pairs(&writers, &others, SHARING_SOLVER, sharing);
            }
            if (role_is_written(role)) {
                gather(users, trace, WRITES, word, &writers);
                gather(users, trace, USES_COMMON_ENTRY, word, &others);
                count_pairs(&writers, &others, SHARING_TRUE, sharing);
                gather(users, trace, USES_OWN_ENTRIES, word, &others);
                count_pairs(&writers, &others, SHARING_FALSE, sharing);
            }
        }
    }
}

void line_users_release(struct line_users *users)
{
    free(users->read);
    free(users->written);
    free(users->in_common);
    free(users->writers);
}
