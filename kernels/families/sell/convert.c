/* Divides the rows into tasks and windows, and builds the sliced representation in two parallel passes. */
#include "kernels/base/copy.h"
#include "kernels/base/team.h"
#include "kernels/families/sell/window.h"

enum {
    UNSORTED_WINDOW_ROWS = 2048,
    ROW_WEIGHT = 2, /* setting a row of y costs about as much as this many entries */
    DYNAMIC_TASKS_PER_THREAD = 16,
};

struct build {
    struct conversion *conversion;
    const struct slicing *slicing;
    struct sell *format;
    int64_t tasks;
    const int64_t *parts;
    const struct keyed *row_order;
};

static int64_t window_rows(const struct variant *variant)
{
    return variant->own[SELL_SIGMA] == 1 || variant->own[SELL_SIGMA] == SETTING_ALL
               ? UNSORTED_WINDOW_ROWS
               : variant->own[SELL_SIGMA];
}

/* Panels are the outer loop, so that each stays in cache while the task's rows pass over it. */
static void append_windows(struct window *window)
{
    const struct slicing *slicing = window->slicing;
    int64_t height = window_rows(&slicing->variant);
    int64_t width = slicing->variant.own[SELL_PANEL] ? slicing->variant.own[SELL_PANEL] : slicing->end_col;
    struct interval cols = {slicing->first_col, slicing->first_col};
    do {
        cols = (struct interval){cols.end, min64(cols.end + width, slicing->end_col)};
        for (int64_t row = window->task_rows.first; row < window->task_rows.end; row += height) {
            window->rows = (struct interval){row, min64(row + height, window->task_rows.end)};
            if (slicing->variant.symmetric)
                window_append_symmetric(window);
            else
                window_append(window, cols, slicing->adds || cols.first > slicing->first_col);
        }
    } while (cols.end < slicing->end_col);
}

/* While the format has no arrays, this leaves the task's sizes where its end belongs. */
static bool lay_out_task(void *context, int64_t task)
{
    const struct build *build = context;
    struct interval rows = {build->parts[task], build->parts[task + 1]};
    int64_t capacity = min64(window_rows(&build->slicing->variant), rows.end - rows.first);
    bool measuring = !build->format->pieces;
    struct arena scratch = {.budget = build->conversion->scratch.budget};
    struct piece_writer writer = {
        .a = build->slicing->a,
        .coder = &build->conversion->coder,
        .format = build->format,
        .spreads_long_rows = !build->conversion->reproducible,
        .at = measuring ? (struct sell_cursor){0} : build->format->task_starts[task],
        .spans = arena_alloc(&scratch, capacity, sizeof *writer.spans),
        .order = arena_alloc(&scratch, 2 * capacity, sizeof *writer.order),
    };
    bool allocated = writer.spans && writer.order;
    if (allocated)
        append_windows(
            &(struct window){build->slicing, build->row_order, .task_rows = rows, .writer = &writer});
    if (measuring)
        build->format->task_starts[task + 1] = writer.at;
    arena_release(&scratch);
    return allocated;
}

static bool allocate_arrays(struct conversion *conversion, struct sell *format, int64_t tasks)
{
    struct sell_cursor end = {0};
    for (int64_t task = 1; task <= tasks; task++) {
        struct sell_cursor size = format->task_starts[task];
        end = (struct sell_cursor){end.piece + size.piece,
                                   end.chunk + size.chunk,
                                   end.mask + size.mask,
                                   end.row + size.row,
                                   end.column_byte + size.column_byte,
                                   end.slot + size.slot};
        format->task_starts[task] = end;
    }
    if (!conversion_values(conversion, end.slot, &format->values))
        return false;
    format->columns = conversion_array(conversion, ARRAY_COLUMN_INDICES, end.column_byte, 1);
    format->rows = conversion_array(conversion, ARRAY_ROW_INDICES, end.row, sizeof *format->rows);
    format->chunks = conversion_array(conversion, ARRAY_ROW_POINTERS, end.chunk, sizeof *format->chunks);
    format->masks = conversion_array(conversion, ARRAY_MASKS, end.mask, sizeof *format->masks);
    format->pieces = conversion_array(conversion, ARRAY_ROW_POINTERS, end.piece, sizeof *format->pieces);
    return format->columns && format->rows && format->chunks && format->masks && format->pieces;
}

/* Sorts all rows by their length within the slicing's columns, and shares that order out by work. */
static bool order_all_rows(struct build *build)
{
    const struct slicing *slicing = build->slicing;
    const struct csr *a = slicing->a;
    struct keyed *order = conversion_scratch(build->conversion, 2 * a->rows, sizeof *order);
    int64_t *parts = conversion_scratch(build->conversion, build->tasks + 1, sizeof *parts);
    if (!order || !parts)
        return false;
    int64_t total = 0;
#pragma omp parallel for num_threads(build->conversion->team) reduction(+ : total)
    for (int64_t row = 0; row < a->rows; row++) {
        int64_t first = csr_start(a, row);
        int64_t end = csr_start(a, row + 1);
        if (slicing->end_col - slicing->first_col < a->cols) {
            first = csr_lower_bound(a, first, end, slicing->first_col);
            end = csr_lower_bound(a, first, end, slicing->end_col);
        }
        order[row] = (struct keyed){~(uint32_t)(end - first), row};
        total += end - first + ROW_WEIGHT;
    }
    sort_keyed(order, order + a->rows, a->rows);

    int64_t position = 0;
    int64_t done = 0;
    for (int64_t task = 1; task <= build->tasks; task++) {
        for (; done < share_start(total, task, build->tasks); position++)
            done += (int64_t)(uint32_t)~order[position].key + ROW_WEIGHT;
        parts[task] = position;
    }
    build->row_order = order;
    build->parts = parts;
    return true;
}

static bool divide_rows(struct build *build)
{
    if (build->slicing->variant.own[SELL_SIGMA] == SETTING_ALL)
        return order_all_rows(build);
    if (!build->parts)
        build->parts = conversion_parts(build->conversion, build->tasks, ROW_WEIGHT, LANES);
    return build->parts != NULL;
}

bool sell_add_phase(struct conversion *conversion, const struct slicing *slicing)
{
    bool dynamic = slicing->variant.schedule == SCHEDULE_DYNAMIC;
    struct build build = {.conversion = conversion,
                          .slicing = slicing,
                          .format = conversion_note(conversion, 1, sizeof *build.format),
                          .tasks = (int64_t)conversion->threads * (dynamic ? DYNAMIC_TASKS_PER_THREAD : 1),
                          .parts = slicing->parts};
    struct sell_cursor *starts =
        conversion_array(conversion, ARRAY_ROW_POINTERS, build.tasks + 1, sizeof *starts);
    if (!build.format || !starts || !divide_rows(&build))
        return false;
    *build.format = (struct sell){.height = slicing->variant.own[SELL_HEIGHT],
                                  .gather = slicing->variant.gather,
                                  .prefetch = slicing->variant.prefetch,
                                  .task_starts = starts};
    if (!conversion_run(conversion, build.tasks, lay_out_task, &build) ||
        !allocate_arrays(conversion, build.format, build.tasks) ||
        !conversion_run(conversion, build.tasks, lay_out_task, &build))
        return false;
    conversion_add_phase(conversion,
                         (struct phase){COMPLEX_TASK(sell_task, conversion), build.format, build.tasks,
                                        .dynamic = dynamic, .follows = slicing->parts != NULL});
    return true;
}

bool sell_add_remainder(struct conversion *conversion, const uint8_t *taken, const int64_t *parts)
{
    if (!memchr(taken, 0, conversion->a.nnz))
        return true;
    struct csr rest;
    if (!csr_copy(&conversion->a, &(struct rearrangement){.dropped = taken, .trace = conversion->updatable},
                  conversion->team, &conversion->scratch, &rest))
        return fail_for_memory(conversion->error);
    struct slicing slicing = {.a = &rest,
                              .variant = {.own[SELL_HEIGHT] = LANES,
                                          .own[SELL_SIGMA] = 4096,
                                          .index = INDEX_16,
                                          .prefetch = conversion->variant.prefetch},
                              .sorted = true,
                              .end_col = rest.cols,
                              .adds = true,
                              .parts = parts};
    return sell_add_phase(conversion, &slicing);
}
