#include "store/matrix/formats/formats.h"
#include "store/matrix/formats/vector/listing.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t bytes_each(const struct vector *vector)
{
    return parts_of(vector->is_complex) * sizeof(double);
}

static bool copy_row_or_column(struct source *source, const struct matrix *matrix, struct vector *vector)
{
    const struct csr *a = &matrix->csr;
    vector->is_complex = matrix_is_complex(matrix);
    if (a->rows != 1 && a->cols != 1)
        return REFUSE(source, WHOLE_FILE,
                      "a vector has one row or one column, but this is %" PRId64 " x %" PRId64, a->rows,
                      a->cols);
    vector->length = a->cols == 1 ? a->rows : a->cols;
    if (!source_afford(source, WHOLE_FILE, (double)vector->length * (double)bytes_each(vector)))
        return false;
    vector->values = calloc((size_t)vector->length + 1, bytes_each(vector));
    if (!vector->values)
        return OUT_OF_MEMORY(source);
    /* Of the row and the column, one is always 0. */
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++)
            value_copy(vector->values, row + csr_col(a, entry), a->values, entry, a->value_type);
    return true;
}

static bool append(struct listing *listing, struct source *source, const double *values, int64_t count)
{
    struct vector *vector = listing->vector;
    int64_t length = vector->length + count;
    if (length >= listing->capacity) {
        if (!source_afford(source, WHOLE_FILE, (double)length * (double)bytes_each(vector)))
            return false;
        void *grown = vector->values;
        listing->capacity = length + length / 2 + 1;
        if (!array_resize(&grown, listing->capacity, bytes_each(vector)))
            return OUT_OF_MEMORY(source);
        vector->values = grown;
    }
    memcpy((char *)vector->values + vector->length * bytes_each(vector), values, count * bytes_each(vector));
    vector->length = length;
    return true;
}

static bool check_skipped_lines(const struct batch *batch)
{
    struct text again = batch->text;
    again.next = batch->start;
    again.line = batch->start_line;
    while (again.line < batch->text.line && text_next_with_comments(&again) && again.field_count > 0)
        if (!vector_check_filled(&again))
            return false;
    return true;
}

static bool take(void *context, const struct batch *batch)
{
    struct listing *listing = context;
    const int64_t *indices = batch->indices[COLUMN_ROW];
    if (batch->text.line - batch->start_line > batch->count && !check_skipped_lines(batch))
        return false;
    if (listing->vector->length == 0)
        listing->next_index = indices[0] > 0;
    for (int64_t entry = 0; entry < batch->count && layout_has(&listing->layout, COLUMN_ROW); entry++)
        if (indices[entry] != listing->next_index++)
            return REFUSE(batch->text.source, batch_line(batch, entry),
                          "this line is numbered %" PRId64 ", but %" PRId64 " comes next", indices[entry],
                          listing->next_index - 1);
    return append(listing, batch->text.source, batch->values, batch->count);
}

/* Whether each line starts with its number or name, as from R or pandas. */
static bool has_row_names(const struct text *text, struct header header)
{
    bool lacks_value = text->separator && text->field_count == 1;
    bool is_announced =
        header.count == text->field_count - (text->paired != 0) + lacks_value && header.count > 1 &&
        (header.names[0] == NAME_EMPTY || header.names[0] == NAME_ASIDE || header.names[0] == NAME_ROW ||
         (header.count == 2 && header.names[0] == NAME_UNKNOWN && header.names[1] == NAME_REAL));
    return margin_of(text) == 0 && (is_announced || has_quoted_row_name(text));
}

/* The only line holds every value. */
static bool read_row(struct listing *listing)
{
    struct text *text = &listing->text;
    int64_t line = text->line;
    int count = text->field_count;
    struct vector *vector = listing->vector;
    vector->is_complex = text->paired != 0;
    int parts = parts_of(vector->is_complex);
    for (const char *at = text->line_start; vector->length * parts < count;) {
        double value[2];
        at = text_next_field(text, at, &text->fields[0]);
        if (text->fields[0].length == 0)
            return REFUSE(text->source, line, "cell %" PRId64 " is empty", vector->length + 1);
        if (vector->is_complex && !field_split_complex(text->fields[0], text->fields))
            return REFUSE(text->source, line, "cell %" PRId64 " is not a complex number, as others are",
                          vector->length + 1);
        if (!text_real(text, 0, &value[0]) || (vector->is_complex && !text_real(text, 1, &value[1])) ||
            !append(listing, text->source, value, 1))
            return false;
    }
    if (!text_next(text))
        return false;
    if (text->field_count > 0)
        return REFUSE(text->source, line,
                      "expected one value a line, or all on one line, but found %d fields", count);
    return text_finish(text);
}

/* An assignment in MATLAB's language, as from PETSc's view for it: one real value a line, up to "];". */
static bool read_bracketed(struct listing *listing)
{
    struct text *text = &listing->text;
    for (double value; text->field_count > 0 && *text->fields[0].start != ']';) {
        if (text->field_count > 1)
            return REFUSE_LINE(text, "expected one value a line, but found %d fields", text->field_count);
        if (!text_real(text, 0, &value) || !append(listing, text->source, &value, 1) || !text_next(text))
            return false;
    }
    if (text->field_count == 0)
        return REFUSE_LINE(text, "the file ends before the closing bracket");
    if (!text_next(text))
        return false;
    text->open_line = 0;
    return text->field_count == 0 ? text_finish(text)
                                  : REFUSE_LINE(text, "the file goes on after the closing bracket");
}

static bool opens_bracket(const struct preamble *preamble)
{
    const char *bracket = strrchr(preamble->last, '[');
    return bracket && bracket[1 + strspn(bracket + 1, " \t")] == '\n';
}

/* numpy.savetxt makes the header a comment. */
static struct header header_of(const struct listing *listing, const struct preamble *preamble)
{
    const char *comment = listing->comment;
    struct header header = header_parse(comment, strchr(comment, ',') ? ',' : 0);
    bool names_all = header.count == listing->text.field_count && !header_has(&header, NAME_UNKNOWN);
    return names_all && !preamble->last_line ? header : preamble_header(preamble, listing->text.separator);
}

/* Gives roles to the two numbers at the end of a line. */
static void lay_out_pair(struct listing *listing, const struct header *header)
{
    struct layout *layout = &listing->layout;
    enum column_role *roles = layout->roles + layout->field_count;
    bool is_named = header->count == listing->text.field_count;
    enum column_name last = is_named ? header->names[header->count - 1] : NAME_UNKNOWN;
    bool ends_with_index = !listing->text.paired && layout->field_count == layout->margin &&
                           (last == NAME_ASIDE || last == NAME_ROW);
    bool is_swapped = is_named && header->names[header->count - 2] == NAME_IMAGINARY;
    roles[is_swapped] = COLUMN_REAL;
    roles[!is_swapped] = ends_with_index ? COLUMN_ROW : COLUMN_IMAGINARY;
    listing->vector->is_complex = !ends_with_index;
    if (!listing->text.paired && !header_has(header, NAME_IMAGINARY))
        listing->pairing = is_named ? PAIRS_OF_UNKNOWN_NAMES : PAIRS_UNNAMED;
    layout->field_count += 2;
}

/* The first line decides whether the vector is complex. */
static bool read_listing(struct listing *listing)
{
    struct text *text = &listing->text;
    struct layout *layout = &listing->layout;
    struct preamble preamble;
    text->splits_complex = true;
    if (!preamble_read(text, 1, &preamble) ||
        (listing->first_is_the_size && !preamble_read(text, 1, &preamble)))
        return false;
    listing->has_heading = preamble.headings > 0;
    if (text->field_count == 0)
        return append(listing, text->source, &(double){0}, 0);
    if (opens_bracket(&preamble))
        return read_bracketed(listing);
    *layout = (struct layout){.margin = margin_of(text),
                              .sides = {SIDE_MAX},
                              .promised = -1,
                              .statements = &listing->statements,
                              .width_hint = "; all must be like the first"};
    while (layout->field_count < layout->margin)
        layout->roles[layout->field_count++] = COLUMN_SKIPPED;
    struct header header = header_of(listing, &preamble);
    if (has_row_names(text, header))
        layout->roles[layout->field_count++] = text_is_number(text, 0) ? COLUMN_ROW : COLUMN_SKIPPED;
    int parts = text->field_count - layout->field_count;
    if (parts == 0 || (parts == 1 && text->separator && header_has(&header, NAME_IMAGINARY)))
        return REFUSE_LINE(text, "cell %d is empty", text->field_count + 1);
    bool has_remarks = text->separator && header.count >= text->field_count &&
                       header.count > layout->field_count + 1 && !header_has(&header, NAME_IMAGINARY) &&
                       text_count_numbers(text) == 1 + layout_has(layout, COLUMN_ROW);
    if (has_remarks)
        parts = 1;
    if (parts > 2 && layout->field_count == 0)
        return read_row(listing);
    if (parts > 2 || text->field_count > COLUMNS_MAX)
        return REFUSE_LINE(text, "expected one value a line, but found %d fields", text->field_count);
    if (parts == 2)
        lay_out_pair(listing, &header);
    else
        layout->roles[layout->field_count++] = COLUMN_REAL;
    while (has_remarks && layout->field_count < header.count)
        layout->roles[layout->field_count++] = COLUMN_SKIPPED;
    listing->is_one_column = layout->field_count == layout->margin + 1;
    text_unread(text);
    return entries_read(text, layout, take, listing);
}

bool vector_read_source(struct source *source, struct vector *vector)
{
    if (market_recognise(source)) {
        struct matrix matrix = {0};
        bool ok = market_read(source, &matrix) && copy_row_or_column(source, &matrix, vector);
        matrix_free(&matrix);
        return ok;
    }
    if (boeing_recognise(source))
        return boeing_read_right_side(source, vector);
    struct listing listing = {.vector = vector, .comment = "\n"};
    bool ok = vector_opening_read(source, &listing) && text_open(&listing.text, source) &&
              read_listing(&listing) && vector_settle(&listing);
    text_close(&listing.text);
    return ok;
}

void vector_free(struct vector *vector)
{
    free(vector->values);
    *vector = (struct vector){0};
}
