#include "client/command/matrix/reorder/file.h"

#include "client/command/cli/output.h"
#include "client/command/matrix/reading.h"
#include "store/files/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool print_order(FILE *stream, const void *context, struct error *error)
{
    (void)error;
    const struct reordering *reordering = context;
    for (int64_t row = 0; row < reordering->rows && !ferror(stream); row++)
        fprintf(stream, "%" PRId32 "\n", reordering->order[row]);
    return true;
}

bool permutation_write(const struct reordering *reordering, const char *path, const char *const *inputs,
                       struct error *error)
{
    return file_write(path, inputs, print_order, reordering, error);
}

static bool counts_from_one(const struct vector *numbers)
{
    double least = INFINITY, most = 0;
    for (int64_t i = 0; i < numbers->length; i++) {
        least = fmin(least, numbers->values[i]);
        most = fmax(most, numbers->values[i]);
    }
    return least == 1 && most == (double)numbers->length;
}

static bool take_rows(const struct vector *numbers, const char *path, int64_t rows, int64_t *order,
                      struct error *error)
{
    if (numbers->is_complex)
        return FAIL(error, ERROR_INVALID, "%s: a permutation has one number a line, not two", path);
    if (numbers->length != rows)
        return FAIL(error, ERROR_INVALID,
                    "%s: the permutation has %" PRId64 " value%s, but the matrix has %" PRId64 " row%s", path,
                    numbers->length, plural(numbers->length), rows, plural(rows));
    int base = counts_from_one(numbers);
    for (int64_t i = 0; i < rows; i++) {
        double row = numbers->values[i] - base;
        if (!(row >= 0 && row < (double)rows && row == trunc(row)))
            return FAIL(error, ERROR_INVALID, "%s: value %" PRId64 " is %.15g, not a row from %d to %" PRId64,
                        path, i + 1, numbers->values[i], base, rows - 1 + base);
        order[i] = (int64_t)row;
    }
    if (base == 1)
        say("warning: %s: the permutation is taken to count from 1", path);
    return true;
}

int64_t *permutation_read(const char *path, int64_t rows, struct error *error)
{
    struct vector numbers;
    if (!read_vector_file(&numbers, path, 0, false, error))
        return NULL;
    int64_t *order = calloc((size_t)numbers.length + 1, sizeof *order);
    bool ok =
        order ? take_rows(&numbers, path, rows, order, error) : FAIL(error, ERROR_NO_MEMORY, "out of memory");
    vector_free(&numbers);
    if (ok)
        return order;
    free(order);
    return NULL;
}
