#include "kernels/order/graph.h"

#include "kernels/base/team.h"
#include "kernels/order/sort.h"
#include "kernels/order/tally.h"

enum { ROWS_PER_TASK = 1024, ENTRIES_AHEAD = 32 };

static uint64_t vertex_hash(uint64_t vertex)
{
    uint64_t hash = (vertex + 1) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* u^T A v equals v^T A u for all u and v only if A is symmetric. Here u is a hash, and v its square. */
bool graph_looks_symmetric(const struct csr *a, int team)
{
    uint64_t balance = 0;
#pragma omp parallel for num_threads(team) schedule(dynamic, ROWS_PER_TASK) reduction(+ : balance)
    for (int64_t row = 0; row < a->rows; row++) {
        uint64_t sum = 0, sum_of_squares = 0;
        int64_t end = csr_start(a, row + 1);
        for (int64_t entry = csr_start(a, row); entry < end; entry++) {
            uint64_t hash = vertex_hash(csr_col(a, entry));
            sum += hash;
            sum_of_squares += hash * hash;
        }
        uint64_t own = vertex_hash(row);
        balance += own * sum_of_squares - own * own * sum;
    }
    return balance == 0;
}

/* Gives each vertex room for its column, after its row if `with_rows`, and turns the tally's counts into
 * cursors. */
static void lay_out(const struct csr *a, const struct tally *tally, bool with_rows, int64_t *start)
{
    int64_t position = 0;
    for (int32_t vertex = 0; vertex < a->rows; vertex++) {
        position += with_rows ? csr_length(a, vertex) : 0;
        for (int band = 0; band < tally->bands; band++) {
            int64_t count = tally->counts[band][vertex];
            tally->counts[band][vertex] = position;
            position += count;
        }
        start[vertex + 1] = position;
    }
}

static void scatter_columns(const struct csr *matrix, const struct tally *tally, int team, int32_t *lists)
{
#pragma omp parallel for num_threads(team)
    for (int band = 0; band < tally->bands; band++) {
        const struct csr a = *matrix;
        int64_t *cursors = tally->counts[band];
        for (int64_t row = tally->first_row[band]; row < tally->first_row[band + 1]; row++) {
            int64_t end = csr_start(&a, row + 1);
            for (int64_t entry = csr_start(&a, row); entry < end; entry++) {
                if (entry + 2 * ENTRIES_AHEAD < a.nnz) {
                    __builtin_prefetch(&cursors[csr_col(&a, entry + 2 * ENTRIES_AHEAD)]);
                    __builtin_prefetch(&lists[cursors[csr_col(&a, entry + ENTRIES_AHEAD)]]);
                }
                lists[cursors[csr_col(&a, entry)]++] = (int32_t)row;
            }
        }
    }
}

/* Lists the rows that have an entry in each column. False: no memory. */
static bool list_columns(const struct csr *a, bool with_rows, int team, struct budget *budget, int64_t *start,
                         int32_t *lists)
{
    struct arena counts = {.budget = budget};
    struct tally tally;
    bool counted = tally_columns(&tally, a, team, &counts);
    if (counted) {
        lay_out(a, &tally, with_rows, start);
        scatter_columns(a, &tally, team, lists);
    }
    arena_release(&counts);
    return counted;
}

bool graph_transpose(const struct csr *a, int team, struct arena *arena, struct csr *transpose)
{
    int64_t *start = arena_alloc(arena, a->rows + 1, sizeof *start);
    int32_t *rows = arena_alloc(arena, a->nnz, sizeof *rows);
    *transpose = (struct csr){
        .rows = a->rows, .cols = a->rows, .nnz = a->nnz, .row_ptr = start, .col_idx = rows, .wide_ptr = true};
    return start && rows && list_columns(a, false, team, arena->budget, start, rows);
}

/* Puts the vertex's row before its column, closing the gaps that the diagonal leaves. Returns the degree. */
static int64_t complete_list(struct graph *graph, const struct csr *a, int32_t vertex)
{
    int32_t *list = graph->neighbours + graph->start[vertex];
    int64_t room = graph->start[vertex + 1] - graph->start[vertex];
    int64_t first = csr_start(a, vertex);
    int64_t length = csr_length(a, vertex);
    int64_t degree = 0;
    for (int64_t i = 0; i < room; i++) {
        int32_t neighbour = i < length ? (int32_t)csr_col(a, first + i) : list[i];
        list[degree] = neighbour;
        degree += neighbour != vertex;
    }
    return degree;
}

static void complete_lists(struct graph *graph, const struct csr *a, int team)
{
    int64_t sum = 0;
#pragma omp parallel for num_threads(team) schedule(dynamic, ROWS_PER_TASK) reduction(+ : sum)
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        graph->degree[vertex] = count_as_key(complete_list(graph, a, vertex));
        sum += graph->degree[vertex];
    }
    graph->degree_sum = sum;
}

bool graph_build(struct graph *graph, const struct csr *a, int threads, struct arena *arena)
{
    int team = team_size_for(threads, a->nnz + a->rows);
    bool symmetric = graph_looks_symmetric(a, team);
    *graph = (struct graph){
        .vertices = (int32_t)a->rows,
        .start = arena_alloc(arena, a->rows + 1, sizeof *graph->start),
        .degree = arena_alloc(arena, a->rows, sizeof *graph->degree),
        .neighbours = arena_alloc(arena, symmetric ? a->nnz : 2 * a->nnz, sizeof *graph->neighbours),
        .by_degree = arena_alloc(arena, a->rows, sizeof *graph->by_degree),
    };
    if (!graph->start || !graph->degree || !graph->neighbours || !graph->by_degree)
        return false;

    if (symmetric)
        lay_out(a, &(struct tally){0}, true, graph->start);
    else if (!list_columns(a, true, team, arena->budget, graph->start, graph->neighbours))
        return false;
    complete_lists(graph, a, team);
    return sort_indices_by_key(graph->degree, graph->vertices, threads, arena->budget, graph->by_degree);
}
