/* Numbers that have been read as a vector's values, but may be its indices, its size or its header. */
#include "store/matrix/formats/vector/listing.h"

#include <inttypes.h>
#include <math.h>

/* The first number of a line. */
static double leader(const struct vector *vector, int64_t line)
{
    return vector->values[line * parts_of(vector->is_complex)];
}

/* Whether the lines from `first` on start with base, base + 1 and so on. */
static bool counts_from(const struct vector *vector, int64_t first, double base)
{
    for (int64_t line = first; line < vector->length; line++) {
        double number = leader(vector, line);
        if ((vector->is_complex ? number : trunc(number)) != base + (double)(line - first))
            return false;
    }
    return true;
}

static bool is_numbered(const struct vector *vector)
{
    return counts_from(vector, 0, 0) || counts_from(vector, 0, 1);
}

/* As real numbers do that were written as complex ones. */
static bool ends_in_zeros(const struct vector *vector)
{
    for (int64_t line = 0; line < vector->length; line++)
        if (vector->values[2 * line + 1] != 0)
            return false;
    return true;
}

/* Ids, or indices in another order: whole numbers that ascend, or are in range, or stand beside fractions. */
static bool may_be_indexed(const struct vector *vector)
{
    bool ascends = true, is_in_range = true, has_fractions = false;
    for (int64_t line = 0; line < vector->length; line++) {
        double id = leader(vector, line), value = vector->values[2 * line + 1];
        if (id < 0 || id != trunc(id))
            return false;
        ascends &= line == 0 || id > leader(vector, line - 1);
        is_in_range &= id <= (double)vector->length;
        has_fractions |= value != trunc(value);
    }
    return ascends || is_in_range || has_fractions;
}

/* Keeps the last number of each line from `first` on. */
static void keep_values(struct vector *vector, int64_t first)
{
    int parts = parts_of(vector->is_complex);
    for (int64_t line = first; line < vector->length; line++)
        vector->values[line - first] = vector->values[(line + 1) * parts - 1];
    vector->length -= first;
    vector->is_complex = false;
}

/* hypre starts with the first and the last index that its rank holds. */
static bool has_range(const struct vector *vector)
{
    const double *range = vector->values;
    return vector->length > 1 && range[1] - range[0] == (double)vector->length - 2 &&
           counts_from(vector, 1, range[0]);
}

static bool settle_pairs(struct vector *vector, const struct listing *listing)
{
    enum { RANGE_BY_CHANCE_LINES = 3 };
    struct source *source = listing->text.source;
    const struct read_options *options = &source->options;
    const struct statement *first = &listing->first;
    bool is_wanted_length = vector->length == options->vector_length;
    if (vector->length == 1 && options->vector_length == 2 && listing->pairing == PAIRS_UNNAMED) {
        *vector = (struct vector){2, false, vector->values};
        return true;
    }
    if (listing->starts_whole && has_range(vector) &&
        !(is_wanted_length && vector->length <= RANGE_BY_CHANCE_LINES)) {
        if (vector->values[0] > 1)
            return REFUSE(source, first->line,
                          "'%s' is hypre's range for one rank of several; join the ranks' values",
                          first->quote);
        keep_values(vector, 1);
        return true;
    }
    if (is_numbered(vector) && listing->starts_whole && !options->matrix_is_complex && vector->length > 1 &&
        !ends_in_zeros(vector)) {
        source_warn(source, WARNING_ROW_NAMES, first->line,
                    "the first column is read as indices, not as real parts");
        keep_values(vector, 0);
        return true;
    }
    char separator = (char)(listing->text.separator ? listing->text.separator : ' ');
    if (options->matrix_is_complex ? is_numbered(vector)
                                   : listing->pairing == PAIRS_OF_UNKNOWN_NAMES || may_be_indexed(vector))
        return REFUSE(
            source, first->line,
            "'%s' could be an index and a value, or a real and an imaginary part; head the columns with "
            "'index%cvalue' or 're%cim'",
            first->quote, separator, separator);
    if (is_wanted_length && !options->matrix_is_complex)
        source_warn(source, WARNING_PERHAPS_COMPLEX, first->line,
                    "the two numbers of a line are read as a real and an imaginary part");
    return true;
}

/* A first line that is the count of the others, or the 0 with which pandas heads a column without a name. */
static bool settle_singles(struct vector *vector, const struct listing *listing)
{
    const struct text *text = &listing->text;
    const struct statement *first = &listing->first;
    if (vector->length > 1 && !listing->has_heading && text->comma_line && text->comma_line == first->line &&
        is_numbered(vector))
        return REFUSE(text->source, first->line,
                      "'%s' could be an index and a value, or have a decimal comma; put the header "
                      "'index,value' or 'x' "
                      "above it",
                      first->quote);
    if (!listing->starts_whole || listing->first_is_the_size)
        return true;
    int64_t wanted = text->source->options.vector_length;
    bool has_fractions = text->point_line > 0, is_count = leader(vector, 0) == (double)vector->length - 1;
    if (vector->length == wanted && is_count && text->point_line == first->line + 1)
        source_warn(text->source, WARNING_PERHAPS_SIZES, first->line,
                    "this is read as a value, though it could count the others");
    if (vector->length != wanted + 1 ||
        !(is_count || (leader(vector, 0) == 0 && has_fractions && !listing->has_heading)))
        return true;
    source_warn(text->source, WARNING_PERHAPS_SIZES, first->line,
                is_count ? "this is read as the count of the values"
                         : "this 0 is read as the header that pandas writes");
    keep_values(vector, 1);
    return true;
}

/* A count of entries may leave out the zeros. */
static bool check_length(struct source *source, const struct statements *statements, int64_t length)
{
    bool is_row = is_stated(statements, TOPIC_ROWS, 1) && is_firm(&statements->on[TOPIC_COLS]);
    const enum topic topics[] = {is_row ? TOPIC_COLS : TOPIC_ROWS, TOPIC_LENGTH, TOPIC_ENTRIES};
    for (size_t i = 0; i < sizeof topics / sizeof *topics; i++) {
        const struct statement *stated = &statements->on[topics[i]];
        if (is_firm(stated) &&
            (topics[i] == TOPIC_ENTRIES ? stated->value > length : stated->value != length))
            return REFUSE_STATEMENT(source, stated,
                                    "states a length of %" PRId64 ", but the vector's is %" PRId64,
                                    stated->value, length);
    }
    return true;
}

bool vector_settle(const struct listing *listing)
{
    struct source *source = listing->text.source;
    struct vector *vector = listing->vector;
    int64_t wanted = source->options.vector_length;
    bool is_in_question =
        wanted > 0 && vector->length > 0 &&
        (vector->is_complex ? listing->pairing != PAIRS_ARE_VALUES : listing->is_one_column);
    if (is_in_question && !(vector->is_complex ? settle_pairs : settle_singles)(vector, listing))
        return false;
    if (!check_length(source, &listing->statements, vector->length))
        return false;
    if (is_in_question && vector->length == wanted + 1 && listing->starts_whole && !listing->has_heading)
        return REFUSE(source, listing->first.line,
                      "the vector has %" PRId64
                      " values, one more than the matrix needs; if '%s' is a header, put # before it",
                      vector->length, listing->first.quote);
    return true;
}
