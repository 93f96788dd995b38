#include "kernels/base/copy.h"

#include "kernels/base/prefetch.h"
#include "kernels/base/sort.h"
#include "kernels/base/structure.h"

enum { ROWS_AHEAD = 8, BLOCK_ENTRIES = 512 };

struct copying {
    const struct csr *a;
    const struct rearrangement *how;
    const struct csr *copy;
    struct budget *budget;
    int64_t *row_ptr;
    int32_t *col_idx;
    char *values;
    uint32_t *origins;
};

static int64_t source_row(const struct rearrangement *how, int64_t row)
{
    return how->row_order ? how->row_order[row] : row;
}

static bool count_rows(void *context, int64_t first_row, int64_t end_row)
{
    const struct copying *job = context;
    for (int64_t row = first_row; row < end_row; row++)
        job->row_ptr[row + 1] = csr_length(job->a, source_row(job->how, row));
    return true;
}

/* Some rows of the copy, which take each step together: the cache misses of a step then overlap, since no
 * mispredicted branch comes between them. */
struct block {
    int64_t first_row, end_row;
    int64_t first, count; /* of the copy's entries */
    int32_t *cols;        /* renumbered, in the source's order */
    int64_t *sources;     /* the entry of the source that each is */
    int32_t *places;      /* where each goes, from `first` */
    struct keyed *pairs;  /* for sorting a long row */
};

static void read_columns(const struct copying *job, struct block block)
{
    const struct csr a = *job->a;
    const struct rearrangement how = *job->how;
    int64_t count = 0;
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        if (how.row_order && row + 2 * ROWS_AHEAD < a.rows) {
            prefetch_row_start(&a, how.row_order[row + 2 * ROWS_AHEAD]);
            prefetch_row_columns(&a, how.row_order[row + ROWS_AHEAD]);
        }
        int64_t end = csr_start(&a, source_row(&how, row) + 1);
        for (int64_t entry = csr_start(&a, source_row(&how, row)); entry < end; entry++) {
            block.cols[count] = (int32_t)csr_col(&a, entry);
            block.sources[count++] = entry;
        }
    }
    for (int64_t i = 0; how.new_col && i < count; i++)
        block.cols[i] = how.new_col[block.cols[i]];
}

/* Where each entry of a row goes within it. */
static void rank_row(const int32_t *cols, int64_t length, bool sort, struct keyed *pairs, int32_t *ranks)
{
    if (!sort) {
        for (int32_t i = 0; i < length; i++)
            ranks[i] = i;
    } else if (length <= RANK_COUNT_MAX) {
        rank_keys(cols, (int)length, ranks);
    } else {
        for (int32_t i = 0; i < length; i++)
            pairs[i] = (struct keyed){cols[i], i};
        sort_keyed(pairs, pairs + length, length);
        for (int32_t i = 0; i < length; i++)
            ranks[pairs[i].item] = i;
    }
}

/* The values arrive meanwhile. */
static void place_entries(const struct copying *job, struct block block)
{
    const struct csr a = *job->a;
    const struct rearrangement how = *job->how;
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        if (how.row_order && a.values)
            prefetch_row(&a, how.row_order[row], a.values, (int64_t)value_bytes(a.value_type));
        int32_t first = (int32_t)(job->row_ptr[row] - block.first);
        int64_t length = job->row_ptr[row + 1] - job->row_ptr[row];
        rank_row(block.cols + first, length, how.sort, block.pairs, block.places + first);
        for (int64_t i = first; i < first + length; i++)
            block.places[i] += first;
    }
}

static void write_entries(const struct copying *job, struct block block)
{
    const struct copying to = *job;
    const struct csr a = *job->a;
    for (int64_t i = 0; i < block.count; i++) {
        int64_t place = block.first + block.places[i];
        to.col_idx[place] = block.cols[i];
        if (to.origins)
            to.origins[place] = csr_origin(&a, block.sources[i]);
        if (to.values)
            value_copy(to.values, place, a.values, block.sources[i], a.value_type);
    }
}

static bool copy_rows(void *context, int64_t first_row, int64_t end_row)
{
    const struct copying *job = context;
    int64_t longest = csr_longest_row(job->copy, first_row, end_row);
    int64_t room = max64(longest, BLOCK_ENTRIES);
    struct arena scratch = {.budget = job->budget};
    struct block block = {
        .end_row = first_row,
        .cols = arena_alloc(&scratch, room + RANK_SLACK, sizeof *block.cols),
        .sources = arena_alloc(&scratch, room + 1, sizeof *block.sources),
        .places = arena_alloc(&scratch, room + RANK_SLACK, sizeof *block.places),
        .pairs = arena_alloc(&scratch, 2 * longest, sizeof *block.pairs),
    };
    bool allocated = block.cols && block.sources && block.places && block.pairs;
    while (allocated && block.end_row < end_row) {
        block.first_row = block.end_row++;
        block.first = job->row_ptr[block.first_row];
        while (block.end_row < end_row && job->row_ptr[block.end_row + 1] - block.first <= BLOCK_ENTRIES)
            block.end_row++;
        block.count = job->row_ptr[block.end_row] - block.first;
        read_columns(job, block);
        place_entries(job, block);
        write_entries(job, block);
    }
    arena_release(&scratch);
    return allocated;
}

bool csr_copy(const struct csr *a, const struct rearrangement *how, int threads, struct arena *arena,
              struct csr *copy)
{
    struct copying job = {.a = a, .how = how, .copy = copy, .budget = arena->budget};
    job.row_ptr = arena_alloc(arena, a->rows + 1, sizeof *job.row_ptr);
    if (!job.row_ptr)
        return false;
    csr_scan(a, threads, count_rows, &job);
    for (int64_t row = 0; row < a->rows; row++)
        job.row_ptr[row + 1] += job.row_ptr[row];

    int64_t nnz = job.row_ptr[a->rows];
    job.col_idx = arena_alloc(arena, nnz, sizeof *job.col_idx);
    job.values = a->values ? arena_alloc(arena, nnz, value_bytes(a->value_type)) : NULL;
    job.origins = how->trace ? arena_alloc(arena, nnz, sizeof *job.origins) : NULL;
    if (!job.col_idx || (a->values && !job.values) || (how->trace && !job.origins))
        return false;
    *copy = (struct csr){.rows = a->rows,
                         .cols = a->cols,
                         .nnz = nnz,
                         .row_ptr = job.row_ptr,
                         .col_idx = job.col_idx,
                         .values = job.values,
                         .origins = job.origins,
                         .wide_ptr = true,
                         .known_sorted = a->known_sorted && (how->sort || !how->new_col),
                         .value_type = a->value_type};
    return csr_scan(copy, threads, copy_rows, &job);
}
