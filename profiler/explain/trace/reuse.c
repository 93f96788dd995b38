/* The reuse distance of an access is the number of other lines that were touched since its own last was. A
 * fully associative LRU cache of that many lines or fewer misses it. */
#include "profiler/explain/trace/sample.h"

#include <stdlib.h>

/* The places in the stream that hold some line's latest use (Bennett and Kruskal, 1975), with a Fenwick tree
 * over whole words to count them. */
struct marks {
    uint64_t *words;
    int32_t *tree;
    int64_t word_count;
};

static void toggle(struct marks *marks, int64_t place, int change)
{
    marks->words[place / 64] ^= UINT64_C(1) << place % 64;
    for (int64_t node = place / 64 + 1; node <= marks->word_count; node += node & -node)
        marks->tree[node] += change;
}

static int64_t count_before(const struct marks *marks, int64_t place)
{
    int64_t count = __builtin_popcountll(marks->words[place / 64] & ((UINT64_C(1) << place % 64) - 1));
    for (int64_t node = place / 64; node > 0; node -= node & -node)
        count += marks->tree[node];
    return count;
}

bool reuse_distances(const struct access *samples, int64_t count, uint32_t *last_uses, uint32_t *distances)
{
    struct marks marks = {.word_count = count / 64 + 1};
    marks.words = calloc(marks.word_count, sizeof *marks.words);
    marks.tree = calloc(marks.word_count + 1, sizeof *marks.tree);
    bool allocated = marks.words && marks.tree;
    if (allocated) {
        for (int64_t place = 0; place < count; place++)
            last_uses[samples[place].line] = place;
        for (int64_t place = 0; place < count; place++)
            if (last_uses[samples[place].line] == place)
                toggle(&marks, place, 1);
        int64_t other_lines = count_before(&marks, count) - 1;
        for (int64_t place = 0; place < count; place++) {
            int64_t last = last_uses[samples[place].line];
            toggle(&marks, last, -1);
            distances[place] =
                count_before(&marks, place) - count_before(&marks, last) + (last >= place ? other_lines : 0);
            toggle(&marks, place, 1);
            last_uses[samples[place].line] = place;
        }
    }
    free(marks.words);
    free(marks.tree);
    return allocated;
}

enum order { BY_THREAD, BY_TURN };

static int64_t key_of(struct access sample, enum order order)
{
    return order == BY_THREAD ? sample.thread : sample.turn;
}

/* A counting sort, which is stable. */
static bool sort(struct stream_sample *stream, enum order order)
{
    int64_t keys = 0;
    for (int64_t i = 0; i < stream->count; i++)
        keys = max64(keys, key_of(stream->samples[i], order) + 1);
    uint32_t *next = calloc(keys + 1, sizeof *next);
    struct access *sorted = next ? calloc(stream->count + 1, sizeof *sorted) : NULL;
    if (sorted) {
        for (int64_t i = 0; i < stream->count; i++)
            next[key_of(stream->samples[i], order) + 1]++;
        for (int64_t key = 1; key < keys; key++)
            next[key] += next[key - 1];
        for (int64_t i = 0; i < stream->count; i++)
            sorted[next[key_of(stream->samples[i], order)]++] = stream->samples[i];
        free(stream->samples);
        stream->samples = sorted;
    }
    free(next);
    return sorted != NULL;
}

/* The first bin is what the exact count of accesses leaves, which brings back the repeats that samples
 * merged. A very hot line in the sample can claim more accesses than there were; the nearest bins, where it
 * lies, then give them up. */
static void scale_up(int64_t bins[TRACE_BINS], int64_t accesses, struct trace *trace)
{
    for (int bin = TRACE_BINS - 1; bin > 0; bin--) {
        bins[bin] = min64(bins[bin] * trace->one_line_in, accesses);
        accesses -= bins[bin];
        if (bins[bin] > 0 && bin >= trace->bin_count)
            trace->bin_count = bin + 1;
    }
    bins[0] = accesses;
}

static int64_t *histogram_of(struct trace *trace, int role, enum order order)
{
    return order == BY_THREAD ? trace->arrays[role].own_reuse : trace->arrays[role].interleaved_reuse;
}

static bool fill_histograms(const struct stream_sample *stream, enum order order, struct trace *trace)
{
    const struct access *samples = stream->samples;
    uint32_t *last_uses = calloc(stream->lines + 1, sizeof *last_uses);
    uint32_t *distances = calloc(stream->count + 1, sizeof *distances);
    bool filled = last_uses && distances;
    for (int64_t first = 0, end = 0; filled && first < stream->count; first = end) {
        while (end < stream->count && (order == BY_TURN || samples[end].thread == samples[first].thread))
            end++;
        filled = reuse_distances(samples + first, end - first, last_uses, distances + first);
    }
    for (int64_t i = 0; filled && i < stream->count; i++)
        histogram_of(trace, samples[i].role, order)[distances[i] ? 32 - __builtin_clz(distances[i]) : 0]++;
    for (int role = 0; role < ARRAY_ROLE_COUNT; role++)
        scale_up(histogram_of(trace, role, order), trace->arrays[role].loads + trace->arrays[role].stores,
                 trace);
    free(last_uses);
    free(distances);
    return filled;
}

bool reuse_histograms(struct stream_sample *stream, struct trace *trace)
{
    trace->bin_count = 1;
    return sort(stream, BY_THREAD) && fill_histograms(stream, BY_THREAD, trace) && sort(stream, BY_TURN) &&
           fill_histograms(stream, BY_TURN, trace);
}
