/* For templates: reads coded values. `stream` must be a constant, so that one case is left after inlining. */
#ifndef SPMV_KERNELS_PARTS_CODING_DECODE_H
#define SPMV_KERNELS_PARTS_CODING_DECODE_H

#include "kernels/base/arena.h"
#include "kernels/base/numbers.h"
#include "kernels/parts/coding/values.h"
#include "kernels/simd/simd.h"

/* What the functions below take as `slot`, for values from that slot on that belong to the rows from `row`
 * on. */
INLINE int64_t slot_or_row(enum stream stream, struct values values, int64_t slot, int64_t row)
{
    return stream == STREAM_ROW ? row * values.row_stride : slot;
}

/* The VEC_WIDTH values from `slot` on. */
INLINE vec decode_vec(enum stream stream, struct values values, int64_t slot)
{
    switch (stream) {
    case STREAM_NONE:
        return vec_splat(1);
    case STREAM_ROW:
        return vec_load((const scalar *)values.dictionary + slot);
    case STREAM_SINGLE:
        return vec_widen((const float *)values.slots + slot);
    case STREAM_TINY:
        return vec_look_up_tiny(values.dictionary, (const uint8_t *)values.slots + slot);
    case STREAM_BYTE:
        return vec_pick(values.dictionary, (const uint8_t *)values.slots + slot, 1);
    case STREAM_SHORT:
        return vec_pick(values.dictionary, (const uint16_t *)values.slots + slot, 2);
    default:
        return vec_load((const scalar *)values.slots + slot);
    }
}

INLINE scalar decode_scalar(enum stream stream, struct values values, int64_t slot)
{
    const scalar *dictionary = values.dictionary;
    switch (stream) {
    case STREAM_NONE:
        return 1;
    case STREAM_ROW:
        return dictionary[slot];
    case STREAM_SINGLE:
        return ((const float *)values.slots)[slot];
    case STREAM_TINY:
    case STREAM_BYTE:
        return dictionary[((const uint8_t *)values.slots)[slot]];
    case STREAM_SHORT:
        return dictionary[((const uint16_t *)values.slots)[slot]];
    default:
        return ((const scalar *)values.slots)[slot];
    }
}

/* `x` times the values from `slot` on. */
INLINE vec decode_times(enum stream stream, struct values values, int64_t slot, vec x)
{
    return stream == STREAM_NONE ? x : vec_multiply(decode_vec(stream, values, slot), x);
}

INLINE scalar decode_scalar_times(enum stream stream, struct values values, int64_t slot, scalar x)
{
    return stream == STREAM_NONE ? x : scalar_multiply(decode_scalar(stream, values, slot), x);
}

/* For a stream that pads with zeros. */
INLINE bool slot_is_padding(struct values values, int64_t slot)
{
    static const scalar no_bits = 0;
    size_t bytes = stream_bytes(values.stream, VALUE_TYPE);
    return memcmp((const char *)values.slots + slot * bytes, &no_bits, bytes) == 0;
}

/* Asks for the lines that the stream will reach some way after `count` slots from `slot` on. */
INLINE void prefetch_values(enum stream stream, struct values values, int64_t slot, int64_t count)
{
    int64_t bytes = (int64_t)stream_bytes(stream, VALUE_TYPE),
            lines = divide_up(count * bytes, CACHE_LINE_BYTES);
    FOR_EACH_LANE (line, lines)
        prefetch_stream((const char *)values.slots + slot * bytes + line * CACHE_LINE_BYTES);
}

/* Whether the code for `compiled` is what reads this stream. A stream without code of its own folds into
 * another. */
INLINE bool is_read_as(enum stream stream, enum stream compiled)
{
    if (IS_COMPLEX || (compiled == STREAM_SINGLE && sizeof(scalar) == sizeof(float)))
        return false;
    if (compiled == STREAM_TINY && !VEC_HAS_PREDICATES)
        return false;
    return stream == compiled || (stream == STREAM_TINY && compiled == STREAM_BYTE);
}

/* Calls function(stream, ...) with the stream as a constant. */
#define WITH_STREAM(stream, function, ...)                                                                   \
    do {                                                                                                     \
        if (is_read_as(stream, STREAM_NONE))                                                                 \
            function(STREAM_NONE, __VA_ARGS__);                                                              \
        else if (is_read_as(stream, STREAM_ROW))                                                             \
            function(STREAM_ROW, __VA_ARGS__);                                                               \
        else if (is_read_as(stream, STREAM_SINGLE))                                                          \
            function(STREAM_SINGLE, __VA_ARGS__);                                                            \
        else if (is_read_as(stream, STREAM_TINY))                                                            \
            function(STREAM_TINY, __VA_ARGS__);                                                              \
        else if (is_read_as(stream, STREAM_BYTE))                                                            \
            function(STREAM_BYTE, __VA_ARGS__);                                                              \
        else if (is_read_as(stream, STREAM_SHORT))                                                           \
            function(STREAM_SHORT, __VA_ARGS__);                                                             \
        else                                                                                                 \
            function(STREAM_FULL, __VA_ARGS__);                                                              \
    } while (0)

#endif
