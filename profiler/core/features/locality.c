/* Misses on x come from the footprint of a stretch of entries (Xiang et al., ASPLOS 2013): an LRU cache of c
 * lines misses at the rate at which the stretch finds new lines once it has touched c. */
#include "kernels/catalog/family.h"
#include "profiler/core/features/passes.h"

#include <math.h>
#include <string.h>

enum { MARK_BITS = 1 << 19 };

/* A set of numbers below `range`, folded together if that exceeds MARK_BITS. */
struct marks {
    uint64_t *words;
    uint64_t mask;
};

static void marks_clear(struct marks *marks, int64_t range)
{
    uint64_t bits = 64;
    while ((int64_t)bits < min64(range, MARK_BITS))
        bits *= 2;
    marks->mask = bits - 1;
    memset(marks->words, 0, bits / 8);
}

/* Returns whether the number is new. */
static bool mark(struct marks marks, uint64_t number)
{
    uint64_t bit = (number + number / MARK_BITS * 40503) & marks.mask;
    bool fresh = !(marks.words[bit / 64] >> bit % 64 & 1);
    marks.words[bit / 64] |= UINT64_C(1) << bit % 64;
    return fresh;
}

/* Walks at most `allowance` entries, and adds its miss rate for each cache size to `rates`. */
static void follow_stretch(const struct csr *a, int64_t entry, int64_t allowance, struct marks *marks,
                           double rates[MISS_SIZES])
{
    int line_shift = __builtin_ctzl(CACHE_LINE_BYTES / value_bytes(a->value_type));
    int64_t all_lines = (a->cols >> line_shift) + 1;
    marks_clear(marks, all_lines);
    int64_t lines = 0;
    double rate = 0;
    for (int size = 0; size < MISS_SIZES; size++) {
        int64_t capacity = (int64_t)miss_cache_bytes(size) / CACHE_LINE_BYTES;
        /* The rate over the last doubling of the footprint, or as much of the way there as is affordable. */
        for (int64_t goal = capacity / 2; goal <= capacity && capacity < all_lines; goal *= 2) {
            int64_t lines_before = lines;
            int64_t walked = 0;
            for (; lines < goal && walked < allowance; walked++, entry = entry + 1 < a->nnz ? entry + 1 : 0)
                lines += mark(*marks, csr_col(a, entry) >> line_shift);
            allowance -= walked;
            if (walked >= 64)
                rate = (double)(lines - lines_before) / (double)walked;
        }
        /* Where the walk stopped short, suppose that the lines still to come are spread evenly. */
        double unseen = (double)(all_lines - capacity) / (double)max64(1, all_lines - lines * 3 / 4);
        rates[size] += rate * fmax(0, fmin(1, unseen));
    }
}

static void sample_misses(const struct extraction *extraction, struct marks *marks)
{
    const struct csr *a = extraction->a;
    int stretches = extraction->dear ? 8 : 4;
    int64_t allowance =
        min64(a->nnz, (extraction->hurried ? 6 : 16) * extraction->sample_entries / stretches);
    double rates[MISS_SIZES] = {0};
    for (int stretch = 0; stretch < stretches; stretch++)
        follow_stretch(a, a->nnz / stretches * stretch + a->nnz / stretches / 2, allowance, marks, rates);
    double first_uses =
        (double)(a->cols * (int64_t)value_bytes(a->value_type)) / CACHE_LINE_BYTES / (double)a->nnz;
    for (int size = 0; size < MISS_SIZES; size++)
        extraction->traits->x_misses[size] = fmax(0, rates[size] / stretches - first_uses);
}

/* The share of a sample that falls on columns drawn before, beyond what even use would give. */
static void sample_skew(const struct extraction *extraction, struct marks *marks)
{
    const struct csr *a = extraction->a;
    int64_t samples = min64(extraction->sample_entries / 4, min64(a->nnz / 16, a->cols / 8)) + 1;
    int64_t repeats = 0;
    marks_clear(marks, a->cols);
    for (int64_t sample = 0; sample < samples; sample++)
        repeats += !mark(*marks, csr_col(a, sampled_entry(a, sample)));
    double by_chance = (double)samples / 2 / (double)min64(a->cols, MARK_BITS);
    extraction->traits->column_skew = fmin(1, fmax(0, 1.5 * ((double)repeats / (double)samples - by_chance)));
}

/* Searches breadth first from one row, and scales the frontier up as the surface of a solid does. */
static double frontier_at_full_size(const struct csr *a, int64_t start, int32_t *queue, int64_t visits,
                                    struct marks *marks)
{
    int64_t head = 0;
    int64_t tail = 1;
    int64_t found = 1;
    queue[0] = (int32_t)start;
    marks_clear(marks, a->cols);
    mark(*marks, start);
    for (int64_t allowance = 64 * visits; head < tail && allowance > 0; head++) {
        int64_t length = min64(csr_length(a, queue[head]), allowance);
        allowance -= length;
        for (int64_t entry = csr_start(a, queue[head]), end = entry + length; entry < end; entry++) {
            bool fresh = mark(*marks, csr_col(a, entry));
            found += fresh;
            if (fresh && tail < visits)
                queue[tail++] = (int32_t)csr_col(a, entry);
        }
    }
    /* A ball's surface is about three times the widest cut through a body of its volume. */
    return (double)(found - head) * pow((double)a->rows / (double)head, 2.0 / 3) / 3;
}

static bool sample_growth(struct extraction *extraction, struct marks *marks)
{
    enum { SEARCHES = 2 };
    const struct csr *a = extraction->a;
    int64_t visits =
        min64(a->rows / 16, extraction->sample_entries / 8 / (int64_t)(extraction->traits->row_mean + 1)) + 1;
    int32_t *queue = arena_alloc(&extraction->scratch, visits, sizeof *queue);
    if (!queue)
        return false;
    double width = 0;
    for (int search = 0; search < SEARCHES; search++)
        width += frontier_at_full_size(a, row_of_entry(a, sampled_entry(a, search)), queue, visits, marks) /
                 SEARCHES;
    extraction->traits->ordered_width = fmin((double)a->cols, width);
    return true;
}

bool sample_locality(struct extraction *extraction)
{
    const struct csr *a = extraction->a;
    struct marks marks = {
        .words = arena_alloc(&extraction->scratch, min64(2 * a->cols, MARK_BITS) / 64 + 1, sizeof(uint64_t))};
    if (!marks.words)
        return false;
    sample_misses(extraction, &marks);
    /* Only packing and orderings read the rest, and are not proposed unless x is scattered. */
    if (extraction->guesses && !x_is_scattered(extraction->traits))
        return true;
    sample_skew(extraction, &marks);
    return a->rows != a->cols || sample_growth(extraction, &marks);
}
