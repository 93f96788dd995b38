#include "client/lib/watch.h"

#include "client/lib/status.h"
#include "kernels/base/numbers.h"

#include <math.h>

/* A sample costs as much as some eight entries in the fastest kernels. The window spans a row of a stencil.
 */
enum { FEWEST_SAMPLES = 4, VALUES_PER_SAMPLE = 2048, WINDOW_VALUES = 32 };

static uint64_t add_array(uint64_t checksum, const void *array, int64_t count, size_t item_bytes)
{
    for (int64_t offset = 0; array && offset < count * (int64_t)item_bytes; offset += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)array + offset, sizeof word);
        checksum = scramble(checksum + word) + 1;
    }
    return checksum;
}

/* These two read as many entries as there were at planning, whatever the arrays say now. */

static uint64_t checksum_pattern(const struct input *input)
{
    const struct csr *a = &input->arrays;
    uint64_t checksum = input->form == FORM_COO ? add_array(0, a->row_ptr, a->nnz, a->wide_col ? 8 : 4)
                                                : add_array(0, a->row_ptr, a->rows + 1, a->wide_ptr ? 8 : 4);
    return add_array(checksum, a->col_idx, a->nnz, a->wide_col ? 8 : 4);
}

static uint64_t checksum_values(const struct input *input)
{
    return add_array(0, input->arrays.values, input_values(input), value_bytes(input->arrays.value_type));
}

/* Zero, Inf and NaN survive rescaling, so they are a last resort, and have size 0 here. */
static double size_at(const struct csr *a, int64_t index)
{
    double _Complex value = value_get_complex(a->values, a->value_type, index);
    double size = fabs(__real__ value) + fabs(__imag__ value);
    return isfinite(size) ? size : 0;
}

/* The largest of a window is mostly on the diagonal, its neighbours in the two triangles, and the smallest
 * off the diagonal. Each of those parts may change alone. */
static const struct pick {
    bool largest;
    int step;
} picks[FEWEST_SAMPLES] = {{true, 0}, {true, 1}, {false, 0}, {true, -1}};

/* An index from `first` to before `end`. The window starts well inside, since boundary rows outlast a
 * reassembly. */
static int64_t choose_sample(const struct csr *a, int64_t first, int64_t end, struct pick pick)
{
    int64_t length = end - first;
    int64_t index = first + length / 4 + (int64_t)(scramble(end) % (length / 2 + 1));
    int64_t chosen = index;
    double best = -INFINITY;
    for (int64_t left = length, seen = 0; left > 0 && seen < WINDOW_VALUES; left--) {
        double size = size_at(a, index);
        if (size != 0) {
            double merit = pick.largest ? size : -size;
            chosen = merit > best ? index : chosen;
            best = merit > best ? merit : best;
            seen++;
        }
        index = index + 1 < end ? index + 1 : first;
    }
    int64_t beside = chosen + pick.step;
    return beside >= first && beside < end && size_at(a, beside) != 0 ? beside : chosen;
}

/* One from each of equal stretches of the array. */
static void take_samples(struct watch *watch, const struct input *input)
{
    const struct csr *a = &input->arrays;
    int64_t values = a->values ? input_values(input) : 0;
    int64_t count =
        min64(values, min64(max64(FEWEST_SAMPLES, 2 + values / VALUES_PER_SAMPLE), WATCH_SAMPLES_MAX));
    watch->sample_bytes = (int)value_bytes(a->value_type);
    watch->sample_count = (int)count;
    for (int64_t i = 0; i < count; i++) {
        int64_t index =
            choose_sample(a, values * i / count, values * (i + 1) / count, picks[i % COUNT_OF(picks)]);
        struct watched_value *sample = &watch->samples[i];
        sample->place = (const char *)a->values + index * watch->sample_bytes;
        memcpy(sample->bits, sample->place, watch->sample_bytes);
    }
}

void watch_note(struct watch *watch, const struct input *input)
{
    take_samples(watch, input);
    if (watch->thorough) {
        watch->pattern_checksum = checksum_pattern(input);
        watch->values_checksum = checksum_values(input);
    }
}

spmv_status watch_check_pattern(const struct watch *watch, const struct input *input)
{
    if (watch->thorough && checksum_pattern(input) != watch->pattern_checksum)
        return status_with_message(SPMV_ERR_MATRIX_CHANGED,
                                   "row_ptr, col_idx or another array of indices has changed since planning");
    return SPMV_OK;
}

spmv_status watch_check(const struct watch *watch, const struct input *input)
{
    if (watch_check_pattern(watch, input) != SPMV_OK)
        return SPMV_ERR_MATRIX_CHANGED;
    if (!watch_samples_agree(watch) || (watch->thorough && checksum_values(input) != watch->values_checksum))
        return status_with_message(
            SPMV_ERR_MATRIX_CHANGED,
            "the values have changed; call spmv_plan_update_values before multiplying");
    return SPMV_OK;
}
