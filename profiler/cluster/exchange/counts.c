/* Lists of numbers of ranks, as people write them. */
#include "profiler/cluster/exchange/scaling.h"

#include <stdlib.h>
#include <string.h>

static bool append(struct rank_counts *counts, int ranks, struct error *error)
{
    if (counts->count == RANK_COUNTS_MAX)
        return FAIL(error, ERROR_INVALID, "may stand for at most %d numbers", RANK_COUNTS_MAX);
    counts->ranks[counts->count++] = ranks;
    return true;
}

struct step {
    int64_t factor, addend;
};

static bool reaches(struct step step, int64_t ranks, int last)
{
    while (ranks < last)
        ranks = ranks * step.factor + step.addend;
    return ranks == last;
}

/* Appends what lies between the list's end and `last`. */
static bool fill_gap(struct rank_counts *counts, int last, struct error *error)
{
    if (counts->count < 2)
        return FAIL(error, ERROR_INVALID, "needs two numbers before the dots, as in 2,4,...,1024");
    const int *end = &counts->ranks[counts->count - 1];
    struct step geometric = {end[0] / end[-1], 0}, arithmetic = {1, end[0] - end[-1]};
    bool multiplies = end[0] % end[-1] == 0 && reaches(geometric, end[0], last);
    bool adds = reaches(arithmetic, end[0], last);
    /* A third number may settle it. */
    if (counts->count > 2 && end[-1] - end[-2] == arithmetic.addend)
        multiplies = false;
    if (counts->count > 2 && (int64_t)end[-1] * end[-1] == (int64_t)end[0] * end[-2])
        adds = false;
    if (!multiplies && !adds)
        return FAIL(error, ERROR_INVALID, "does not reach %d by going on as it does up to %d", last, end[0]);
    struct step step = multiplies ? geometric : arithmetic;
    for (int64_t ranks = end[0]; (ranks = ranks * step.factor + step.addend) < last;)
        if (!append(counts, (int)ranks, error))
            return false;
    return true;
}

static bool is_dots(const char *word, size_t length)
{
    return length == 3 && (strncmp(word, "...", length) == 0 || strncmp(word, "\u2026", length) == 0);
}

bool rank_counts_parse(const char *text, struct rank_counts *counts, struct error *error)
{
    *counts = (struct rank_counts){0};
    bool after_dots = false;
    for (const char *next = text; next;) {
        const char *word = next + strspn(next, " ");
        size_t length = strcspn(word, ",");
        next = word[length] ? word + length + 1 : NULL;
        while (length > 0 && word[length - 1] == ' ')
            length--;
        if (is_dots(word, length) && !after_dots) {
            after_dots = true;
            continue;
        }
        long ranks = strspn(word, "0123456789") == length ? strtol(word, NULL, 10) : 0;
        if (ranks < 1 || ranks > RANKS_MAX)
            return FAIL(error, ERROR_INVALID, "takes numbers from 1 to %d, as in 2,4,...,1024, not '%.*s'",
                        RANKS_MAX, length < 40 ? (int)length : 40, word);
        if (counts->count > 0 && ranks <= counts->ranks[counts->count - 1])
            return FAIL(error, ERROR_INVALID, "must rise, but has %ld after %d", ranks,
                        counts->ranks[counts->count - 1]);
        if ((after_dots && !fill_gap(counts, (int)ranks, error)) || !append(counts, (int)ranks, error))
            return false;
        after_dots = false;
    }
    return !after_dots || FAIL(error, ERROR_INVALID, "needs a number after the dots, as in 2,4,...,1024");
}
