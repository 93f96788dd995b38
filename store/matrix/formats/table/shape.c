/* A table's first id and size. */
#include "store/matrix/formats/table/table.h"

#include "kernels/base/numbers.h"

#include <inttypes.h>

#define GIVE_SHAPE "give --shape"

/* The ids as they are written. */
struct extent {
    int64_t least, most[2];
    int base; /* -1 while it is open */
};

struct size {
    int64_t sides[2];
    const struct statement *statement; /* NULL: none is stated */
};

static struct extent extent_of(const struct table *table)
{
    int64_t base = table->layout.base;
    if (table->triplets.count == 0)
        return (struct extent){INT64_MAX, {-1, -1}, -1};
    return (struct extent){
        min64(table->least, min64(table->first[0], table->first[1])) + base,
        {max64(table->most[0], table->first[0]) + base, max64(table->most[1], table->first[1]) + base},
        -1};
}

static bool fits(const struct extent *ids, int64_t rows, int64_t cols)
{
    int64_t base = ids->base >= 0 ? ids->base : ids->least > 0;
    return ids->most[0] < rows + base && ids->most[1] < cols + base;
}

/* Whether `entry` is a zero at (row, col). */
static bool is_zero_at(const struct table *table, int64_t entry, int64_t row, int64_t col)
{
    const struct triplets *triplets = &table->triplets;
    return triplets->count > 0 && value_get_complex(triplets->values, triplets->type, entry) == 0 &&
           index_get(triplets->row_idx, triplets->wide, entry) + table->layout.base == row &&
           index_get(triplets->col_idx, triplets->wide, entry) + table->layout.base == col;
}

static bool drop_terminator(struct table *table, struct extent *ids)
{
    const struct statements *statements = &table->preamble.statements;
    if (!is_stated(statements, TOPIC_DIALECT, DIALECT_SMS))
        return true;
    if (!is_zero_at(table, table->triplets.count - 1, 0, 0))
        return REFUSE_STATEMENT(table->text.source, &statements->on[TOPIC_DIALECT],
                                "starts an SMS file, but the last line is not '0 0 0'; is it cut short?");
    table->triplets.count--;
    ids->least = triplets_survey(&table->triplets).least;
    return true;
}

static bool find_base(const struct table *table, struct extent *ids)
{
    struct source *source = table->text.source;
    const struct statements *statements = &table->preamble.statements;
    const struct statement *base = &statements->on[TOPIC_BASE];
    if (source->options.base != BASE_USUAL)
        ids->base = source->options.base == BASE_ONE;
    else if (!statements_agree(statements, TOPIC_BASE, source, "give --index-base"))
        return false;
    else if (is_firm(base))
        ids->base = base->value == BASE_ONE;
    return ids->base < 1 || ids->least > 0 ||
           REFUSE_STATEMENT(source, base,
                            "means that ids count from 1, but one is 0; give --index-base 0 if they do not");
}

/* Numbers that no word names are taken in each order in which files have them. They count if the entries fit
 * just one. */
static bool read_bare_numbers(const struct table *table, const struct extent *ids, struct size *size)
{
    static const struct {
        int numbers, rows, cols, entries; /* places on the line; -1: none */
    } orders[] = {{3, 0, 1, 2}, {3, 1, 2, 0}, {2, 0, 0, 1}, {2, 0, 1, -1}, {1, 0, 0, -1}, {1, -1, -1, 0}};
    const struct statement *numbers = &table->preamble.statements.on[TOPIC_FIRST];
    int count = 0;
    while (count < 3 && numbers[count].line && numbers[count].line == numbers->line)
        count++;
    struct size found = {0};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        /* A comment as wide as an entry may be one, so only its count of the entries tells. */
        if (orders[i].numbers != count ||
            (orders[i].entries < 0 ? numbers->is_loose && count == table->layout.field_count
                                   : numbers[orders[i].entries].value != table->triplets.count))
            continue;
        int64_t side = max64(ids->most[0], ids->most[1]) + (ids->base < 1);
        struct size reading = {{orders[i].rows < 0 ? side : numbers[orders[i].rows].value,
                                orders[i].cols < 0 ? side : numbers[orders[i].cols].value},
                               numbers};
        if (!fits(ids, reading.sides[0], reading.sides[1]))
            continue;
        if (found.statement && (found.sides[0] != reading.sides[0] || found.sides[1] != reading.sides[1]))
            return REFUSE_STATEMENT(table->text.source, numbers,
                                    "could mean %" PRId64 " x %" PRId64 " or %" PRId64 " x %" PRId64
                                    "; " GIVE_SHAPE,
                                    found.sides[0], found.sides[1], reading.sides[0], reading.sides[1]);
        found = reading;
    }
    if (found.statement)
        *size = found;
    return found.statement || count == 0 || numbers->is_loose ||
           REFUSE_STATEMENT(table->text.source, numbers,
                            "is not as wide as the entries, and does not fit them as a line of sizes");
}

/* As many rows as the table has entries, and as many columns as it has fields, may well be its own. */
static bool is_of_the_table(const struct table *table, const struct statement *rows,
                            const struct statement *cols)
{
    return (!rows->line || rows->value == table->triplets.count) &&
           (!cols->line || cols->value == table->layout.field_count);
}

static bool find_size(const struct table *table, const struct extent *ids, struct size *size)
{
    struct source *source = table->text.source;
    const struct statements *statements = &table->preamble.statements;
    const struct statement *rows = &statements->on[TOPIC_ROWS], *cols = &statements->on[TOPIC_COLS],
                           *vertices = &statements->on[TOPIC_VERTICES];
    bool is_of_matrix =
        !is_of_the_table(table, rows, cols) || has_count(statements) || statements->on[TOPIC_DIALECT].line;
    if (is_firm(rows) && is_firm(cols) && is_of_matrix) {
        *size = (struct size){{rows->value, cols->value}, rows};
        return statements_agree(statements, TOPIC_ROWS, source, GIVE_SHAPE) &&
               statements_agree(statements, TOPIC_COLS, source, GIVE_SHAPE) &&
               (fits(ids, rows->value, cols->value) ||
                REFUSE_STATEMENT(
                    source, ids->most[0] < rows->value + (ids->base > 0) ? cols : rows,
                    "means %" PRId64 " x %" PRId64 ", but the ids reach %" PRId64 " and %" PRId64 "%s",
                    rows->value, cols->value, ids->most[0], ids->most[1],
                    is_stated(statements, TOPIC_DIALECT, DIALECT_HYPRE)
                        ? "; it is hypre's line of ranges, so print the matrix from a single process"
                        : ""));
    }
    if (is_firm(vertices) && fits(ids, vertices->value, vertices->value))
        *size = (struct size){{vertices->value, vertices->value}, vertices};
    return read_bare_numbers(table, ids, size);
}

/* Refuses where words that were not followed fit the ids, and would give another matrix. */
static bool check_unfollowed(const struct table *table, const struct extent *ids, const struct size *size)
{
    static const enum topic pairs[][2] = {
        {TOPIC_ROWS, TOPIC_COLS}, {TOPIC_VERTICES, TOPIC_VERTICES}, {TOPIC_LENGTH, TOPIC_LENGTH}};
    struct source *source = table->text.source;
    const struct statements *statements = &table->preamble.statements;
    const struct statement *base = statements->on[TOPIC_BASE].value == BASE_ONE
                                       ? &statements->on[TOPIC_BASE]
                                       : &statements->against[TOPIC_BASE];
    if (base->line && ids->base < 0 && table->base == 0 && ids->least > 0)
        return REFUSE_STATEMENT(source, base, "could mean that ids count from 1; give --index-base 0 or 1");
    if (size->statement || source->options.shape != SHAPE_SQUARE)
        return true;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        const struct statement *rows = &statements->on[pairs[i][0]], *cols = &statements->on[pairs[i][1]];
        int64_t height = rows->line ? rows->value : size->sides[0],
                width = cols->line ? cols->value : size->sides[1];
        bool is_own_side = !(rows->line && cols->line) && is_of_the_table(table, rows, cols);
        if (!is_own_side && fits(ids, height, width) && (height != size->sides[0] || width != size->sides[1]))
            return REFUSE_STATEMENT(source, rows->line ? rows : cols,
                                    "could be the matrix's size, or be about something else; " GIVE_SHAPE);
    }
    return true;
}

/* spconvert takes its size from the largest ids, so a zero there, first or last, is how a file states it. */
static bool follow_corner(struct table *table, const struct extent *ids, int64_t sides[2])
{
    int64_t last = table->triplets.count - 1;
    bool is_last = is_zero_at(table, last, ids->most[0], ids->most[1]);
    if (ids->most[0] == ids->most[1] || !(is_last || is_zero_at(table, 0, ids->most[0], ids->most[1])))
        return true;
    if (ids->least == 0)
        return REFUSE(table->text.source, is_last ? WHOLE_FILE : table->first_line,
                      "the %s line, '%" PRId64 " %" PRId64 " 0', could be an entry or the size; " GIVE_SHAPE,
                      is_last ? "last" : "first", ids->most[0], ids->most[1]);
    for (int axis = 0; axis < 2; axis++)
        sides[axis] = ids->most[axis] + 1 - table->base;
    triplets_remove(&table->triplets, is_last ? last : 0);
    return true;
}

static bool fit_to_ids(struct table *table, const struct extent *ids, int64_t sides[2])
{
    const struct read_options *options = &table->text.source->options;
    const struct statements *statements = &table->preamble.statements;
    bool is_bipartite = is_stated(statements, TOPIC_DIALECT, DIALECT_KONECT) &&
                        is_stated(statements, TOPIC_SYMMETRY, SYMMETRY_GENERAL) &&
                        statements->on[TOPIC_GRAPH].line;
    if (table->triplets.count == 0)
        return REFUSE(table->text.source, WHOLE_FILE, "the file has no entries, and does not say its size");
    for (int axis = 0; axis < 2; axis++)
        sides[axis] = ids->most[axis] + 1 - table->base;
    if (!options->undirected && (options->shape == SHAPE_FIT || is_bipartite))
        return true;
    sides[0] = sides[1] = max64(sides[0], sides[1]);
    return options->undirected || follow_corner(table, ids, sides);
}

/* Unless it has the given rows, a line of sizes may be a damaged entry. */
static bool check_given(const struct table *table, const struct extent *ids)
{
    struct source *source = table->text.source;
    const struct statement *bare = &table->preamble.statements.on[TOPIC_FIRST];
    int64_t rows = source->options.rows, cols = source->options.cols;
    if (ids->most[0] >= rows + table->base || ids->most[1] >= cols + table->base)
        return REFUSE(source, WHOLE_FILE,
                      "the ids reach %" PRId64 " and %" PRId64 ", which is outside the given shape",
                      ids->most[0], ids->most[1]);
    return !bare->line || bare->is_loose || bare->value == rows || bare->value == table->triplets.count ||
           REFUSE_STATEMENT(source, bare, "is not as wide as the entries, and is not the given shape");
}

static void warn_of_doubts(const struct table *table, const struct extent *ids, const struct size *size)
{
    struct source *source = table->text.source;
    int64_t side = max64(ids->most[0], ids->most[1]) + 1;
    if (size->statement == &table->preamble.statements.on[TOPIC_FIRST] &&
        (size->sides[0] != side || size->sides[1] != side))
        statement_warn(source, WARNING_PERHAPS_SIZES, size->statement,
                       "is taken for the matrix's size; --shape gives another");
    if (ids->base < 0 && table->base == 0 && table->triplets.count > 0 && ids->least > 0)
        source_warn(source, WARNING_NO_ZERO_ID, WHOLE_FILE,
                    "ids are counted from 0, but none is 0; if they count from 1, give --index-base 1");
}

bool table_settle_shape(struct table *table)
{
    struct source *source = table->text.source;
    const struct read_options *options = &source->options;
    struct extent ids = extent_of(table);
    struct size size = {{options->rows, options->cols}, NULL};
    if (!drop_terminator(table, &ids) || !find_base(table, &ids) ||
        (options->shape == SHAPE_SQUARE && !find_size(table, &ids, &size)))
        return false;
    table->listed = table->triplets.count;
    table->base = ids.base >= 0
                      ? ids.base
                      : size.statement && (ids.most[0] == size.sides[0] || ids.most[1] == size.sides[1]);
    if (options->shape == SHAPE_GIVEN ? !check_given(table, &ids)
                                      : !size.statement && !fit_to_ids(table, &ids, size.sides))
        return false;
    if (!check_unfollowed(table, &ids, &size))
        return false;
    /* PETSc adds a zero in the corner, beyond its count, for spconvert. */
    if (is_stated(&table->preamble.statements, TOPIC_ENTRIES, table->triplets.count - 1) &&
        is_zero_at(table, table->triplets.count - 1, ids.most[0], ids.most[1]))
        table->listed = --table->triplets.count;
    warn_of_doubts(table, &ids, &size);
    triplets_lower_indices(&table->triplets, table->base - table->layout.base);
    return triplets_grow(&table->triplets, source, WHOLE_FILE, size.sides[0], size.sides[1], 0);
}

bool table_check_count(const struct table *table, const struct csr *a)
{
    struct source *source = table->text.source;
    for (enum topic topic = TOPIC_ENTRIES; topic <= TOPIC_EDGES; topic++) {
        const struct statement *count = &table->preamble.statements.on[topic];
        int64_t most = topic == TOPIC_EDGES ? 2 * count->value : count->value;
        if (!is_firm(count) || count->value == a->nnz ||
            (table->listed >= count->value && table->listed <= most))
            continue;
        if (!source->options.format)
            return REFUSE_STATEMENT(
                source, count, "promises %" PRId64 " entries, but the file lists %" PRId64 "%s", count->value,
                table->listed,
                table->listed < count->value ? "; is it cut short? --input-format table reads what there is"
                                             : "");
        statement_warn(source, WARNING_TITLE, count, "is not the number of entries that are listed");
    }
    return true;
}
