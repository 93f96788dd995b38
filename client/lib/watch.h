/* Notices that borrowed arrays have changed behind a plan. What it looks at depends on the matrix alone, so
 * every kernel gives the same verdict. */
#ifndef SPMV_CLIENT_LIB_WATCH_H
#define SPMV_CLIENT_LIB_WATCH_H

#include "kernels/input/input.h"

#include <spmvclient.h>
#include <string.h>

enum { WATCH_SAMPLES_MAX = 16 };

/* Zeroed, it watches nothing. */
struct watch {
    bool thorough; /* SPMV_CHECK=1: checksums of the whole arrays as well as samples */
    int sample_bytes, sample_count;
    struct watched_value {
        const void *place;
        unsigned char bits[sizeof(double _Complex)];
    } samples[WATCH_SAMPLES_MAX];
    uint64_t pattern_checksum, values_checksum;
};

/* Takes note of the arrays as they are. Unless all the values are zero, Inf or NaN, some sample is not. */
void watch_note(struct watch *watch, const struct input *input);

/* SPMV_OK, or SPMV_ERR_MATRIX_CHANGED with its message. Only a thorough watch sees the pattern. */
spmv_status watch_check_pattern(const struct watch *watch, const struct input *input);
spmv_status watch_check(const struct watch *watch, const struct input *input);

static inline bool watch_samples_agree_in(const struct watch *watch, size_t bytes)
{
    const struct watched_value *end = watch->samples + watch->sample_count;
    for (const struct watched_value *sample = watch->samples; sample < end; sample++)
        if (memcmp(sample->place, sample->bits, bytes) != 0)
            return false;
    return true;
}

/* A constant size makes each comparison a load and a branch. */
static inline bool watch_samples_agree(const struct watch *watch)
{
    if (watch->sample_bytes == 8)
        return watch_samples_agree_in(watch, 8);
    return watch->sample_bytes == 4 ? watch_samples_agree_in(watch, 4) : watch_samples_agree_in(watch, 16);
}

/* watch_check for a product, which in the usual case pays for no call. */
static inline bool watch_passes(const struct watch *watch, const struct input *input)
{
    return (!watch->thorough && watch_samples_agree(watch)) || watch_check(watch, input) == SPMV_OK;
}

#endif
