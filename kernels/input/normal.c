/* A counting sort by row. Each thread reads all the input's indices and keeps those of its own rows, which
 * is stable and needs neither atomics nor counters per thread. What is in rows already is only copied. */
#include "kernels/input/normal.h"

#include "kernels/base/float_mode.h"
#include "kernels/base/numbers.h"
#include "kernels/base/team.h"

/* Beyond this many, reading the indices once more costs what another thread saves. */
enum { READERS_MAX = 8 };

struct sorting {
    const struct input *input;
    struct normal *normal;
    bool swaps; /* a row of the input's arrays is a column of the result */
    int parts;
    int64_t first_rows[READERS_MAX + 1];
    int64_t *next; /* at [row + 1]: the row's count; then its next free place; and so at last row_ptr */
    void *col_idx; /* NULL while counting */
};

/* One thread's view, by value, so that its stores cannot be taken to change it. */
struct reader {
    int64_t first_row;
    uint64_t rows;
    int64_t *next;
    void *col_idx, *origins;
    bool wide_col, wide_origins, swaps;
};

static inline void place_entry(const struct reader *reader, int64_t major, int64_t minor, int64_t origin)
{
    int64_t row = reader->swaps ? minor : major;
    if ((uint64_t)(row - reader->first_row) >= reader->rows)
        return;
    int64_t place = reader->next[row + 1]++;
    if (reader->col_idx) {
        index_set(reader->col_idx, reader->wide_col, place, reader->swaps ? major : minor);
        index_set(reader->origins, reader->wide_origins, place, origin);
    }
}

static inline void place_block(const struct reader *reader, const struct input *input, int64_t major,
                               int64_t block)
{
    int64_t size = input->block_size;
    int64_t minor = csr_col(&input->arrays, block);
    bool mirrors = input->mirroring != MIRROR_NONE && major != minor;
    for (int64_t i = 0; i < size; i++) {
        for (int64_t j = 0; j < size; j++) {
            int64_t value = block * size * size + (input->column_major_blocks ? j * size + i : i * size + j);
            place_entry(reader, major * size + i, minor * size + j, 2 * value);
            if (mirrors)
                place_entry(reader, minor * size + j, major * size + i, 2 * value + 1);
        }
    }
}

static bool read_input(void *context, int64_t part)
{
    const struct sorting *job = context;
    const struct input input = *job->input;
    const struct csr *a = &input.arrays;
    const struct reader reader = {job->first_rows[part],
                                  job->first_rows[part + 1] - job->first_rows[part],
                                  job->next,
                                  job->col_idx,
                                  job->normal->origins,
                                  job->normal->a.wide_col,
                                  job->normal->wide_origins,
                                  job->swaps};
    for (int64_t entry = 0; input.form == FORM_COO && entry < a->nnz; entry++)
        place_block(&reader, &input, index_get(a->row_ptr, a->wide_col, entry) - a->base, entry);
    for (int64_t major = 0; input.form != FORM_COO && major < a->rows; major++)
        for (int64_t block = csr_start(a, major), end = csr_start(a, major + 1); block < end; block++)
            place_block(&reader, &input, major, block);
    return true;
}

static bool sort_pattern(struct sorting *job)
{
    struct normal *normal = job->normal;
    struct csr *a = &normal->a;
    a->wide_ptr = true;
    a->wide_col = a->cols > INT32_MAX;
    a->row_ptr = job->next = arena_alloc(&normal->memory, a->rows + 1, sizeof *job->next);
    if (!job->next)
        return false;
    for (int part = 0; part <= job->parts; part++)
        job->first_rows[part] = share_start(a->rows, part, job->parts);
    team_run(job->parts, job->parts, read_input, job);
    for (int64_t row = 0; row < a->rows; row++) {
        int64_t count = job->next[row + 1];
        job->next[row + 1] = a->nnz;
        a->nnz += count;
    }
    a->col_idx = job->col_idx = arena_alloc(&normal->memory, a->nnz, a->wide_col ? 8 : 4);
    normal->origins = arena_alloc(&normal->memory, a->nnz, normal->wide_origins ? 8 : 4);
    return job->col_idx && normal->origins && team_run(job->parts, job->parts, read_input, job);
}

static void copy_items(void *to, const void *from, int64_t first, int64_t end, size_t item_bytes)
{
    if (first < end)
        memcpy((char *)to + first * item_bytes, (const char *)from + first * item_bytes,
               (end - first) * item_bytes);
}

struct copying {
    const struct csr *from;
    void *row_ptr, *col_idx;
};

static bool copy_rows(void *context, int64_t first_row, int64_t end_row)
{
    const struct copying *job = context;
    const struct csr *from = job->from;
    copy_items(job->row_ptr, from->row_ptr, first_row + 1, end_row + 1, from->wide_ptr ? 8 : 4);
    copy_items(job->col_idx, from->col_idx, csr_start(from, first_row), csr_start(from, end_row),
               from->wide_col ? 8 : 4);
    return true;
}

static bool copy_pattern(struct normal *normal, const struct csr *from, int threads)
{
    struct copying job = {.from = from};
    normal->a = *from;
    normal->a.row_ptr = job.row_ptr = arena_alloc(&normal->memory, from->rows + 1, from->wide_ptr ? 8 : 4);
    normal->a.col_idx = job.col_idx = arena_alloc(&normal->memory, from->nnz, from->wide_col ? 8 : 4);
    if (!job.row_ptr || !job.col_idx)
        return false;
    index_set(job.row_ptr, from->wide_ptr, 0, from->base);
    return csr_scan(from, threads, copy_rows, &job);
}

bool normal_create(struct normal *normal, const struct input *input, bool transposed, bool conjugated,
                   int threads, struct budget *budget)
{
    *normal = (struct normal){
        .a = {.rows = transposed ? input_cols(input) : input_rows(input),
              .cols = transposed ? input_rows(input) : input_cols(input),
              .value_type = input->arrays.value_type},
        .conjugated = conjugated,
        .mirroring = input->mirroring,
        .wide_origins = input_values(input) > INT32_MAX,
        .memory = {.budget = budget},
    };
    struct sorting job = {.input = input,
                          .normal = normal,
                          .swaps = transposed != (input->form == FORM_CSC),
                          .parts = (int)min64(READERS_MAX, team_size_for(threads, input_values(input)))};
    if (!(input_is_rows(input, transposed) ? copy_pattern(normal, &input->arrays, threads)
                                           : sort_pattern(&job)))
        return false;
    normal->values = arena_alloc(&normal->memory, normal->a.nnz, value_bytes(normal->a.value_type));
    if (!normal->values)
        return false;
    normal_refill(normal, input->arrays.values, threads);
    return true;
}

struct refilling {
    const struct normal *normal;
    const void *values;
};

static bool refill_rows(void *context, int64_t first_row, int64_t end_row)
{
    const struct refilling job = *(const struct refilling *)context;
    const struct normal *normal = job.normal;
    const enum value_type type = normal->a.value_type;
    const bool unchanged = job.values && !normal->conjugated && normal->mirroring <= MIRROR_SAME;
    const int64_t first = csr_start(&normal->a, first_row);
    const int64_t end = csr_start(&normal->a, end_row);
    if (unchanged && !normal->origins) {
        copy_items(normal->values, job.values, first, end, value_bytes(type));
        return true;
    }
    for (int64_t entry = first; entry < end; entry++) {
        uint64_t origin = normal_origin(normal, entry);
        if (unchanged) {
            value_copy(normal->values, entry, job.values, (int64_t)(origin / 2), type);
            continue;
        }
        double _Complex value = job.values ? value_get_complex(job.values, type, (int64_t)(origin / 2)) : 1;
        if (origin % 2)
            value = mirror_image(normal->mirroring, value);
        value_set_complex(normal->values, type, entry,
                          normal->conjugated ? mirror_image(MIRROR_CONJUGATE, value) : value);
    }
    return true;
}

void normal_refill(struct normal *normal, const void *values, int threads)
{
    normal->a.values = values || normal->mirroring == MIRROR_NEGATIVE ? normal->values : NULL;
    bool was_default = float_mode_use_default(true);
    if (normal->a.values)
        csr_scan(&normal->a, threads, refill_rows, &(struct refilling){normal, values});
    float_mode_use_default(was_default);
}
