#include "kernels/families/sell/window.h"

enum triangle { WHOLE_ROW, ON_DIAGONAL, BELOW_DIAGONAL };

static int64_t row_count(const struct window *window)
{
    return window->rows.end - window->rows.first;
}

/* Of a sorted row's entries [first, end), the first at column `col` or beyond. Most cuts miss the row. */
static int64_t cut_at(const struct csr *a, int64_t first, int64_t end, int64_t col)
{
    if (first == end || csr_col(a, first) >= col)
        return first;
    return csr_col(a, end - 1) < col ? end : csr_lower_bound(a, first, end, col);
}

/* Fills the writer's spans. Returns how many entries they hold. */
static int64_t select_spans(const struct window *window, struct interval cols, enum triangle triangle)
{
    const struct csr a = *window->slicing->a;
    int64_t entries = 0;
    for (int64_t i = 0; i < row_count(window); i++) {
        int64_t position = window->rows.first + i;
        int64_t row = window->row_order ? window->row_order[position].item : position;
        int64_t first = csr_start(&a, row);
        int64_t end = csr_start(&a, row + 1);
        if (triangle == ON_DIAGONAL)
            cols = (struct interval){row, row + 1};
        int64_t end_col = triangle == BELOW_DIAGONAL ? min64(cols.end, row) : cols.end;
        if (cols.first > 0)
            first = cut_at(&a, first, end, cols.first);
        if (end_col < a.cols)
            end = cut_at(&a, first, end, end_col);
        window->writer->spans[i] = (struct row_entries){first, end - first, row};
        entries += end - first;
    }
    return entries;
}

/* Columns that include those which the selected spans touch, and no others if that could matter. */
static struct interval selected_columns(const struct window *window)
{
    const struct csr a = *window->slicing->a;
    if (a.cols <= NARROW_COLS)
        return (struct interval){0, a.cols};
    struct interval cols = {a.cols, 0};
    for (int64_t i = 0; i < row_count(window); i++) {
        struct row_entries span = window->writer->spans[i];
        int64_t stride = window->slicing->sorted ? max64(1, (int64_t)span.length - 1) : 1;
        for (int64_t offset = 0; offset < span.length; offset += stride) {
            cols.first = min64(cols.first, csr_col(&a, span.first + offset));
            cols.end = max64(cols.end, csr_col(&a, span.first + offset) + 1);
        }
    }
    return cols.end > 0 ? cols : (struct interval){0, 0};
}

/* The median, over some selected rows, of the column that is `halves` halves of the way along the row. */
static int64_t typical_col(const struct window *window, int halves)
{
    enum { SAMPLES = 15 };
    struct keyed cols[SAMPLES] = {{0}};
    struct keyed spare[SAMPLES];
    int count = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        struct row_entries span = window->writer->spans[(2 * sample + 1) * row_count(window) / SAMPLES / 2];
        if (span.length > 0)
            cols[count++].key =
                csr_col(window->slicing->a, span.first + ((int64_t)span.length - 1) * halves / 2);
    }
    sort_keyed(cols, spare, count);
    return cols[count / 2].key;
}

static void append_selected(const struct window *window, struct sell_piece piece, bool sort)
{
    if (window->slicing->variant.index == INDEX_16) {
        struct interval cols = selected_columns(window);
        /* A mirroring piece pads with its own rows. */
        if (piece.mirrors)
            cols = (struct interval){min64(cols.first, window->rows.first), window->rows.end};
        piece.narrow = cols.end - cols.first <= NARROW_COLS;
        piece.first_col = piece.narrow ? (int32_t)cols.first : 0;
    }
    piece.row_ahead = (int32_t)window->rows.end;
    if (window->slicing->variant.prefetch && window->writer->format->pieces)
        piece.col_ahead = (int32_t)(typical_col(window, 2) + row_count(window) / 2 + 64);
    piece_append(window->writer, piece, row_count(window),
                 sort && window->slicing->variant.own[SELL_SIGMA] > 1);
}

static void append_addition(const struct window *window, struct interval cols, enum triangle triangle)
{
    if (cols.first < cols.end && select_spans(window, cols, triangle) > 0)
        append_selected(window, (struct sell_piece){.adds = true, .mirrors = triangle == BELOW_DIAGONAL},
                        true);
}

static struct interval busiest_columns(const struct window *window, struct interval cols)
{
    int64_t first = max64(cols.first, typical_col(window, 1) - NARROW_COLS / 2);
    return (struct interval){first, min64(cols.end, first + NARROW_COLS)};
}

/* Whether the two bytes saved on each near entry outweigh visiting some rows two or three times. */
static bool cut_pays(const struct window *window, struct interval near)
{
    enum { BYTES_LIKE_A_VISIT = 12 };
    const struct csr a = *window->slicing->a;
    int64_t saved_bytes = 0;
    for (int64_t i = 0; i < row_count(window); i++) {
        struct row_entries span = window->writer->spans[i];
        int64_t end = span.first + span.length;
        int64_t near_first = cut_at(&a, span.first, end, near.first);
        int64_t near_end = cut_at(&a, near_first, end, near.end);
        int64_t visits = (near_first > span.first) + (near_end < end);
        saved_bytes += 2 * (near_end - near_first) - BYTES_LIKE_A_VISIT * visits;
    }
    return saved_bytes > 0;
}

void window_append(const struct window *window, struct interval cols, bool adds)
{
    struct interval near = cols;
    select_spans(window, cols, WHOLE_ROW);
    if (window->slicing->variant.index == INDEX_16 && window->slicing->sorted) {
        struct interval touched = selected_columns(window);
        bool too_wide = touched.end - touched.first > NARROW_COLS;
        struct interval busiest = too_wide ? busiest_columns(window, cols) : cols;
        if (too_wide && cut_pays(window, busiest)) {
            near = busiest;
            select_spans(window, near, WHOLE_ROW);
        }
    }
    append_selected(window, (struct sell_piece){.adds = adds}, true);
    append_addition(window, (struct interval){cols.first, near.first}, WHOLE_ROW);
    append_addition(window, (struct interval){near.end, cols.end}, WHOLE_ROW);
}

void window_append_symmetric(const struct window *window)
{
    struct interval own = window->task_rows;
    bool narrow = window->slicing->variant.index == INDEX_16;
    int64_t near = narrow ? max64(own.first, window->rows.end - NARROW_COLS) : own.first;

    /* The diagonal sets y. Mirrored entries then add only to rows of this window and earlier ones. */
    select_spans(window, own, ON_DIAGONAL);
    append_selected(window, (struct sell_piece){0}, false);
    append_addition(window, (struct interval){near, own.end}, BELOW_DIAGONAL);
    append_addition(window, (struct interval){own.first, near}, BELOW_DIAGONAL);
    append_addition(window, (struct interval){0, own.first}, WHOLE_ROW);
    append_addition(window, (struct interval){own.end, window->slicing->a->cols}, WHOLE_ROW);
}
