#include "tests/generate/made.h"

#include "tests/support/validate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void set_by_name(struct recipe *recipe, const char *name, const char *value)
{
    for (int id = 0; id < PARAMETER_COUNT; id++) {
        const struct parameter *parameter = &parameter_table[id];
        if (strcmp(parameter->name, name) != 0)
            continue;
        int word = 0;
        while (parameter->words && parameter->words[word] && strcmp(parameter->words[word], value) != 0)
            word++;
        recipe->of[id] = parameter->words ? word : strtod(value, NULL);
        return;
    }
    fail_msg("no parameter is called %s", name);
}

struct recipe recipe_from(const char *format, ...)
{
    char text[256], *rest = text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct recipe recipe;
    assert_true(recipe_start(&recipe, strsep(&rest, " "), 1, NULL));
    while (rest) {
        const char *name = strsep(&rest, "=");
        set_by_name(&recipe, name, rest ? strsep(&rest, " ") : "");
    }
    return recipe;
}

void expect_well_formed(const struct csr *a)
{
    struct csr checked = *a;
    assert_true(csr_validate(&checked, 1, NULL));
    assert_int_equal(checked.nnz, a->nnz);
    bool sorted = true, finite = true;
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t k = csr_start(a, row); k < csr_start(a, row + 1); k++) {
            sorted &= k == csr_start(a, row) || csr_col(a, k - 1) < csr_col(a, k);
            finite &= isnormal(csr_value(a, k)) != 0;
        }
    assert_true(sorted);
    assert_true(finite);
}

struct csr made(struct recipe recipe)
{
    struct csr a;
    struct error error;
    char name[256];
    recipe_describe(&recipe, name, sizeof name);
    if (!generate_matrix(&a, &recipe, &error))
        fail_msg("%s: %s", name, error.message);
    expect_well_formed(&a);
    return a;
}

void expect_refusal(const char *text, const char *cause)
{
    struct recipe recipe = recipe_from("%s", text);
    struct csr a;
    struct error error = {0};
    if (generate_matrix(&a, &recipe, &error) || !strstr(error.message, cause))
        fail_msg("%s: expected '%s', got '%s'", text, cause, error.message);
    assert_null(a.row_ptr);
}

/* NaN where there is no entry. */
static double entry_at(const struct csr *a, int64_t row, int64_t col)
{
    if (row >= a->rows)
        return NAN;
    int64_t end = csr_start(a, row + 1), k = csr_lower_bound(a, csr_start(a, row), end, col);
    return k < end && csr_col(a, k) == col ? csr_value(a, k) : NAN;
}

static void add_row(struct facts *facts, const struct csr *a, int64_t row)
{
    double others = 0;
    for (int64_t k = csr_start(a, row); k < csr_start(a, row + 1); k++) {
        int64_t col = csr_col(a, k);
        double mirrored = entry_at(a, col, row);
        facts->symmetric_pattern &= !isnan(mirrored);
        facts->symmetric_values &= mirrored == csr_value(a, k);
        facts->bandwidth = max64(facts->bandwidth, llabs(col - row));
        facts->mean_distance += (double)llabs(col - row) / (double)a->nnz;
        facts->profile += k == csr_start(a, row) ? max64(0, row - col) : 0;
        facts->on_diagonal += col == row;
        others += col == row ? 0 : fabs(csr_value(a, k));
    }
    facts->dominant &= fabs(entry_at(a, row, row)) > others;
    facts->shortest = min64(facts->shortest, csr_length(a, row));
    facts->longest = max64(facts->longest, csr_length(a, row));
    facts->variation += pow((double)csr_length(a, row) / facts->per_row - 1, 2) / (double)a->rows;
}

struct facts facts_of(const struct csr *a)
{
    struct facts facts = {.rows = a->rows,
                          .cols = a->cols,
                          .nnz = a->nnz,
                          .shortest = INT64_MAX,
                          .per_row = (double)a->nnz / (double)a->rows,
                          .symmetric_pattern = a->rows == a->cols,
                          .symmetric_values = a->rows == a->cols,
                          .dominant = true};
    for (int64_t row = 0; row < a->rows; row++)
        add_row(&facts, a, row);
    facts.variation = sqrt(facts.variation);
    return facts;
}

struct facts facts_from(struct recipe recipe)
{
    struct csr a = made(recipe);
    struct facts facts = facts_of(&a);
    generated_free(&a);
    return facts;
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int64_t distinct_values(const struct csr *a)
{
    double *values = test_malloc(a->nnz * sizeof *values);
    memcpy(values, a->values, a->nnz * sizeof *values);
    qsort(values, a->nnz, sizeof *values, compare_values);
    int64_t distinct = 0;
    for (int64_t k = 0; k < a->nnz; k++)
        distinct += k == 0 || values[k] != values[k - 1];
    test_free(values);
    return distinct;
}

uint64_t checksum(const struct csr *a)
{
    uint64_t sum = 0, bits;
    for (int64_t row = 0; row < a->rows; row++)
        sum = scramble(sum + csr_length(a, row));
    for (int64_t k = 0; k < a->nnz; k++) {
        memcpy(&bits, (const double *)a->values + k, sizeof bits);
        sum = scramble(sum + bits + csr_col(a, k));
    }
    return sum;
}
