/* A wide level is cut into parts. Each has its own record of the vertices seen, so that threads write nothing
 * in common, and lists what its stretch of the level finds. Joining the lists in order, without the vertices
 * that an earlier one has, gives just the queue of a serial search. Neighbours in the queue are neighbours in
 * the graph, so little is found twice. Narrow levels are left to the caller's thread. */
#include "kernels/order/search.h"

#include "kernels/base/numbers.h"
#include "kernels/base/prefetch.h"
#include "kernels/base/team.h"
#include "kernels/order/sort.h"

#include <math.h>
#include <omp.h>

enum {
    VERTICES_WORTH_A_PART = 128,
    PART_VERTICES_MAX = 2048, /* at a time, which bounds the lists */
    BLOCK_VERTICES = 256,
    VERTICES_AHEAD = 16,
};

/* A search may gather its team thousands of times, and on a crowded machine each can cost a time slice. It
 * goes on alone once the team has lost this much more time than it has saved. */
static const double loss_max_seconds = 0.01;

bool search_create(struct search *search, const struct adjacency *graph, int64_t degree_max, bool sorted,
                   int threads, struct arena *arena)
{
    int64_t vertices = graph->sides[0].rows;
    *search = (struct search){
        .graph = graph,
        .sorted = sorted,
        .threads = threads,
        .part_count = (int)min64(threads, SEARCH_PARTS_MAX),
        .queue = arena_alloc(arena, vertices, sizeof *search->queue),
    };
    int64_t found_max = min64(vertices, PART_VERTICES_MAX * degree_max);
    for (int i = 0; i < search->part_count; i++) {
        struct search_part *part = &search->parts[i];
        part->seen = arena_alloc(arena, divide_up(vertices, 64), sizeof *part->seen);
        part->found = arena_alloc(arena, i > 0 ? found_max : 0, sizeof *part->found);
        part->siblings = arena_alloc(arena, sorted ? min64(vertices, degree_max) : 0, sizeof *part->siblings);
        if (!part->seen || !part->found || !part->siblings)
            return false;
    }
    return search->queue != NULL;
}

static void see(uint64_t *seen, uint32_t vertex)
{
    seen[vertex / 64] |= UINT64_C(1) << vertex % 64;
}

/* The branch is mispredicted about once a vertex. Without it, each entry's store would wait for the load of
 * the one before, which costs more. */
static inline int32_t *append_if_unseen(uint64_t *seen, int32_t vertex, int32_t *end)
{
    if (__builtin_expect(search_bit(seen, vertex), true))
        return end;
    see(seen, vertex);
    *end = vertex;
    return end + 1;
}

static inline int32_t *append_unseen(const struct csr *side, int32_t vertex, uint64_t *seen, int32_t *end)
{
    int64_t entry = csr_start(side, vertex), stop = csr_start(side, vertex + 1);
    if (!side->wide_col) { /* the usual case, without a test for each entry */
        const int32_t *cols = side->col_idx;
        for (int base = side->base; entry < stop; entry++)
            end = append_if_unseen(seen, cols[entry] - base, end);
        return end;
    }
    for (; entry < stop; entry++)
        end = append_if_unseen(seen, (int32_t)csr_col(side, entry), end);
    return end;
}

static void sort_siblings(const struct adjacency *graph, uint64_t *keys, int32_t *vertices, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        keys[i] = adjacency_rank(graph, vertices[i]);
    sort_words(keys, count);
    for (int64_t i = 0; i < count; i++)
        vertices[i] = (int32_t)(uint32_t)keys[i];
}

/* Appends what queue[first, end) finds to `found`, and returns its new end. Sorting waits for the end of a
 * block, so that the misses on the degrees overlap. */
static int32_t *expand(const struct search *search, const struct search_part *part, int32_t first,
                       int32_t end, int32_t *found)
{
    const struct adjacency *graph = search->graph;
    const int32_t *queue = search->queue;
    for (int32_t head = first; head < end;) {
        struct {
            int32_t *first, *end;
        } families[BLOCK_VERTICES];
        int family_count = 0;
        const int32_t *block_found = found;
        for (int64_t stop = min64((int64_t)head + BLOCK_VERTICES, end); head < stop; head++) {
            int32_t *eldest = found;
            for (int i = 0; i < graph->side_count; i++) {
                const struct csr *side = &graph->sides[i];
                if (end - head > VERTICES_AHEAD)
                    prefetch_row_columns(side, queue[head + VERTICES_AHEAD]);
                if (end - head > 2 * VERTICES_AHEAD)
                    prefetch_row_start(side, queue[head + 2 * VERTICES_AHEAD]);
                found = append_unseen(side, queue[head], part->seen, found);
            }
            families[family_count].first = eldest;
            families[family_count].end = found;
            family_count += found - eldest > 1;
        }
        if (!search->sorted)
            continue;
        for (; block_found < found; block_found++)
            for (int i = 0; i < graph->side_count; i++)
                prefetch_row_start(&graph->sides[i], *block_found);
        for (int i = 0; i < family_count; i++)
            sort_siblings(graph, part->siblings, families[i].first, families[i].end - families[i].first);
    }
    return found;
}

/* The first part knows the whole queue, and appends straight to it. */
static bool expand_part(void *context, int64_t index)
{
    struct search *search = context;
    struct search_part *part = &search->parts[index];
    for (int32_t i = part->noted; index > 0 && i < search->tail; i++)
        see(part->seen, search->queue[i]);
    part->noted = search->tail;

    int32_t count = search->batch_end - search->batch_first;
    int32_t first = search->batch_first + (int32_t)share_start(count, index, search->part_count);
    int32_t end = search->batch_first + (int32_t)share_start(count, index + 1, search->part_count);
    int32_t *found = index > 0 ? part->found : search->queue + search->tail;
    double start = omp_get_wtime();
    part->found_count = (int32_t)(expand(search, part, first, end, found) - found);
    part->seconds = omp_get_wtime() - start;
    return true;
}

static void join_parts(struct search *search)
{
    uint64_t *seen = search->parts[0].seen;
    int32_t *tail = search->queue + search->tail + search->parts[0].found_count;
    for (int index = 1; index < search->part_count; index++) {
        const struct search_part part = search->parts[index];
        for (int32_t i = 0; i < part.found_count; i++)
            tail = append_if_unseen(seen, part.found[i], tail);
    }
    search->tail = (int32_t)(tail - search->queue);
}

static void expand_in_parts(struct search *search, int32_t first, int32_t end)
{
    double start = omp_get_wtime();
    search->batch_first = first;
    search->batch_end = end;
    team_run(search->threads, search->part_count, expand_part, search);
    join_parts(search);

    double quickest = INFINITY; /* and so the least likely to have been interrupted */
    for (int index = 0; index < search->part_count; index++)
        quickest = fmin(quickest, search->parts[index].seconds);
    search->saved_seconds += quickest * search->part_count - (omp_get_wtime() - start);
    if (search->saved_seconds < -loss_max_seconds)
        search->part_count = 1;
}

static void expand_level(struct search *search, int32_t first, int32_t end)
{
    while (search->part_count > 1 && end - first >= search->part_count * VERTICES_WORTH_A_PART) {
        int32_t count = (int32_t)min64(end - first, (int64_t)search->part_count * PART_VERTICES_MAX);
        expand_in_parts(search, first, first + count);
        first += count;
    }
    int32_t *tail = expand(search, &search->parts[0], first, end, search->queue + search->tail);
    search->tail = (int32_t)(tail - search->queue);
}

void search_exclude(struct search *search, int32_t vertex)
{
    see(search->parts[0].seen, vertex);
    search->queue[search->tail++] = vertex;
}

int32_t search_sweep(struct search *search, int32_t root)
{
    int32_t level = search->tail;
    search_exclude(search, root);
    for (;;) {
        int32_t next_level = search->tail;
        expand_level(search, level, next_level);
        if (search->tail == next_level)
            return level;
        level = next_level;
    }
}
