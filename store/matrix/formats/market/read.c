/* The entries of a Matrix Market file. */
#include "profiler/text/number.h"
#include "store/matrix/formats/formats.h"
#include "store/matrix/formats/market/header.h"
#include "store/matrix/text/entries.h"

#include <math.h>

struct market {
    struct text text;
    struct market_header header;
    struct triplets triplets;
    int64_t row, col;   /* of an array's next value, from 0 */
    int64_t upper_line; /* of the first entry above the diagonal, or 0 */
    bool has_fraction;
};

static struct layout layout_of(const struct market_header *header, enum index_base base)
{
    struct layout layout = {
        .base = base != BASE_ZERO,
        .sides = {header->rows, header->cols},
        .promised = header->entries,
        .range_hint = {"; Matrix Market counts from 1, and --index-base 0 reads a file that does not"}};
    if (!header->is_array)
        layout.roles[layout.field_count++] = COLUMN_ROW;
    if (!header->is_array && !header->is_vector)
        layout.roles[layout.field_count++] = COLUMN_COL;
    for (int part = 0; part < market_value_fields(header); part++)
        layout.roles[layout.field_count++] = COLUMN_REAL + part;
    return layout;
}

static void note_fractions(struct market *market, const struct batch *batch)
{
    for (int64_t entry = 0; entry < batch->count && !market->has_fraction; entry++) {
        double value = batch->values[entry];
        market->has_fraction = fabs(value) < 0x1p52 ? value != (double)(int64_t)value : isnan(value);
        if (market->has_fraction)
            batch_warn(batch, WARNING_FRACTION, entry,
                       "the banner says integer, but this value is not one; read as real");
    }
}

static void note_huge_integers(const struct batch *batch)
{
    for (int64_t entry = 0; entry < batch->count; entry++)
        if (is_huge_integer(batch->values[entry]))
            batch_warn(batch, WARNING_ROUNDED, entry, HUGE_INTEGER_WARNING);
}

static void note_diagonal(const struct market *market, const struct batch *batch, int64_t entry)
{
    double _Complex value = value_get_complex(batch->values, market->triplets.type, entry);
    const char *fault = diagonal_fault(market->header.mirror, value);
    if (fault)
        batch_warn(batch, WARNING_DIAGONAL, entry, fault);
}

static void note_sides(struct market *market, const struct batch *batch)
{
    const int64_t *rows = batch->indices[COLUMN_ROW], *cols = batch->indices[COLUMN_COL];
    bool diagonal_matters = market->header.mirror != MIRROR_SAME;
    for (int64_t entry = 0; entry < batch->count; entry++) {
        if (!market->upper_line && rows[entry] < cols[entry])
            market->upper_line = batch_line(batch, entry);
        if (diagonal_matters && rows[entry] == cols[entry])
            note_diagonal(market, batch, entry);
    }
}

static int64_t first_array_row(const struct market_header *header, int64_t col)
{
    return header->mirror == MIRROR_NONE ? 0 : col + (header->mirror == MIRROR_NEGATIVE);
}

/* An array runs down its columns. It has no way to leave a position out, so its zeros are not entries. */
static void take_array_values(struct market *market, const struct batch *batch)
{
    for (int64_t entry = 0; entry < batch->count; entry++) {
        double _Complex value = value_get_complex(batch->values, market->triplets.type, entry);
        if (market->row == market->col)
            note_diagonal(market, batch, entry);
        if (value != 0)
            triplets_add(&market->triplets, market->row, market->col, value);
        if (++market->row == market->header.rows)
            market->row = first_array_row(&market->header, ++market->col);
    }
}

static bool take(void *context, const struct batch *batch)
{
    struct market *market = context;
    if (market->header.field == FIELD_INTEGER) {
        note_fractions(market, batch);
        note_huge_integers(batch);
    }
    if (market->header.is_array) {
        take_array_values(market, batch);
        return true;
    }
    if (market->header.mirror != MIRROR_NONE)
        note_sides(market, batch);
    triplets_append(&market->triplets, batch->indices[COLUMN_ROW], batch->indices[COLUMN_COL], batch->values,
                    batch->count);
    return true;
}

static bool read_entries(struct market *market)
{
    struct layout layout = layout_of(&market->header, market->text.source->options.base);
    market->row = first_array_row(&market->header, 0);
    return entries_read(&market->text, &layout, take, market);
}

/* The banner rules, unless a comment says otherwise and the entries are as they would be if it were right. */
static bool check_comments(const struct market *market)
{
    struct source *source = market->text.source;
    const struct market_header *header = &market->header;
    const struct statement *symmetry = &header->statements.on[TOPIC_SYMMETRY];
    bool doubts_symmetry = symmetry->value > SYMMETRY_GENERAL && header->mirror == MIRROR_NONE &&
                           header->rows == header->cols && !source->options.directed &&
                           !header->statements.against[TOPIC_SYMMETRY].line;
    bool doubts_base = header->statements.on[TOPIC_BASE].value == BASE_ZERO &&
                       source->options.base == BASE_USUAL && !header->statements.against[TOPIC_BASE].line;
    if (header->is_array || market->triplets.count == 0 || !(doubts_symmetry || doubts_base))
        return true;
    struct triplet_survey survey = triplets_survey(&market->triplets);
    if (doubts_symmetry && !survey.above != !survey.below)
        return REFUSE_STATEMENT(source, symmetry,
                                "fits the one triangle that is listed, but no banner names a symmetry; "
                                "name it there, or give --directed if the matrix is triangular");
    return !doubts_base || survey.most[0] + 1 == header->rows || survey.most[1] + 1 == header->cols ||
           REFUSE_STATEMENT(source, &header->statements.on[TOPIC_BASE],
                            "fits the entries, but Matrix Market counts from 1; give --index-base 0 or 1");
}

bool market_read(struct source *source, struct matrix *matrix)
{
    struct market market = {0};
    struct market_header *header = &market.header;
    bool ok = text_open(&market.text, source) && market_header_read(&market.text, header) &&
              triplets_create(&market.triplets, source, header->size_line, header->rows, header->cols,
                              header->entries, header->mirror,
                              header->field == FIELD_COMPLEX ? VALUE_C128 : VALUE_F64) &&
              read_entries(&market) && check_comments(&market) &&
              triplets_check_triangles(&market.triplets, source, market.upper_line,
                                       source->options.base != BASE_ZERO, "make the banner say general") &&
              triplets_finish(&market.triplets, source, matrix);
    text_close(&market.text);
    triplets_free(&market.triplets);
    return ok;
}
