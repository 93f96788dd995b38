/* The SIMD layer, for *_template.c alone. templates.mk compiles each template once per value type and
 * instruction set; this header gives it `scalar`, and a `vec` of VEC_WIDTH of them, which divides LANES.
 *
 * Templates add vectors with +, and multiply through vec_multiply and scalar_multiply, or through vec_scale
 * and scalar_scale where one factor is alpha or beta.
 */
#ifndef SPMV_KERNELS_SIMD_SIMD_H
#define SPMV_KERNELS_SIMD_SIMD_H

#include "kernels/run/task.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
/* For a set of loops that should get the registers to itself. */
#define OUTLINE static __attribute__((noinline))

#define SELDOM(condition) __builtin_expect(condition, 0)

#define PASTE_(name, suffix) name##_##suffix
#define PASTE(name, suffix) PASTE_(name, suffix)
#define TEMPLATE(name) PASTE(name, TEMPLATE_SUFFIX)

/* Unrolled, so that arrays indexed by `v` live in registers. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define FOR_EACH_VEC(v, lanes) _Pragma("GCC unroll 8") for (int64_t v = 0; v * VEC_WIDTH < (lanes); v++)
#define FOR_EACH_LANE(lane, lanes) _Pragma("GCC unroll 8") for (int64_t lane = 0; lane < (lanes); lane++)
/* NOLINTEND(bugprone-macro-parentheses) */

#if defined(TEMPLATE_c128)
typedef double real;
typedef double _Complex scalar;
#define VALUE_TYPE VALUE_C128
#elif defined(TEMPLATE_c64)
typedef float real;
typedef float _Complex scalar;
#define VALUE_TYPE VALUE_C64
#elif defined(TEMPLATE_f32)
typedef float real;
typedef float scalar;
#define VALUE_TYPE VALUE_F32
#else
typedef double real;
typedef double scalar;
#define VALUE_TYPE VALUE_F64
#endif

typedef __typeof__(_Generic((real)0, float : INT32_C(0), default : INT64_C(0))) real_bits;

/* Indices of 1 and 2 bytes are unsigned; those of 4 and 8 are never negative. */
INLINE int64_t index_load(const void *indices, int64_t position, int bytes)
{
    switch (bytes) {
    case 1:
        return ((const uint8_t *)indices)[position];
    case 2:
        return ((const uint16_t *)indices)[position];
    case 4:
        return ((const uint32_t *)indices)[position];
    default:
        return ((const int64_t *)indices)[position];
    }
}

/* index_load for a constant position, among indices that fill whole words. Loads are scarcer than shifts, so
 * neighbours share one. The empty assembly keeps the compiler from taking the word apart again. */
INLINE int64_t index_unpack(const void *indices, int64_t position, int bytes)
{
    const int64_t in_a_word = bytes == 1 ? 4 : 2;
    if (bytes == 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return index_load(indices, position, bytes);
    uint64_t word = 0;
    memcpy(&word, (const char *)indices + position / in_a_word * in_a_word * bytes, in_a_word * bytes);
    __asm__("" : "+r"(word));
    word >>= position % in_a_word * 8 * bytes;
    return (int64_t)(position % in_a_word == in_a_word - 1 ? word : word & ((UINT64_C(1) << 8 * bytes) - 1));
}

#define PICK(lane) x[VEC_WIDTH < 4 ? index_load(indices, lane, bytes) : index_unpack(indices, lane, bytes)]

#if defined(TEMPLATE_c128) || defined(TEMPLATE_c64)
#define IS_COMPLEX 1
#include "kernels/simd/complex.h"
#else
#define IS_COMPLEX 0
#include "kernels/simd/real.h"
#endif

enum { VECS = LANES / VEC_WIDTH, ALL_VEC_LANES = (1 << VEC_WIDTH) - 1 };

INLINE vec vec_zero(void)
{
    return vec_splat(0);
}

INLINE vec vec_load(const scalar *from)
{
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void vec_store(scalar *to, vec v)
{
    memcpy(to, &v, sizeof v);
}

#if !VEC_HAS_PREDICATES
INLINE vec vec_look_up_tiny(const scalar *table, const uint8_t *codes)
{
    return vec_pick(table, codes, 1);
}
#endif

#if !VEC_HAS_GATHER
INLINE vec vec_gather(const scalar *x, const void *indices, int bytes)
{
    return vec_pick(x, indices, bytes);
}
#endif

#if !VEC_HAS_PREDICATES
INLINE void vec_store_masked(scalar *to, vec v, unsigned lanes)
{
    FOR_EACH_LANE (lane, VEC_WIDTH)
        if (lanes >> lane & 1)
            to[lane] = vec_lane(v, lane);
}
#endif

#if !VEC_HAS_GATHER
INLINE bool vec_has_nan(vec v)
{
    scalar sum = 0;
    FOR_EACH_LANE (lane, VEC_WIDTH)
        sum += vec_lane(v, lane);
    return __builtin_isunordered(__real__ sum, __imag__ sum);
}
#endif

/* Whether any of the first `lanes` lanes of the vectors is NaN. Opposite Infs may say so too. */
INLINE bool lanes_have_nan(const vec sums[], int lanes)
{
    vec total = sums[0];
    FOR_EACH_VEC (v, lanes - VEC_WIDTH)
        total += sums[v + 1];
    return vec_has_nan(total);
}

/* A real value whose bits are greater by `difference`. */
INLINE scalar scalar_nudge(scalar value, int difference)
{
    real part = (real)value;
    real_bits bits = 0;
    memcpy(&bits, &part, sizeof bits);
    bits += difference;
    memcpy(&part, &bits, sizeof bits);
    return part;
}

#if !VEC_HAS_GATHER
INLINE vec vec_nudge(vec v, const int8_t *differences)
{
    scalar lanes[VEC_WIDTH];
    FOR_EACH_LANE (lane, VEC_WIDTH)
        lanes[lane] = scalar_nudge(vec_lane(v, lane), differences[lane]);
    return vec_load(lanes);
}
#endif

/* The sum of the first `lanes` lanes of the vectors, which are 1, 2, 4 or 8, as a tree. */
INLINE scalar lanes_sum(const vec sums[], int lanes)
{
    scalar part[LANES] = {0};
    FOR_EACH_LANE (lane, lanes)
        part[lane] = vec_lane(sums[lane / VEC_WIDTH], lane % VEC_WIDTH);
    if (lanes == 1)
        return part[0];
    if (lanes == 2)
        return part[0] + part[1];
    scalar low = (part[0] + part[1]) + (part[2] + part[3]);
    return lanes == 4 ? low : low + ((part[4] + part[5]) + (part[6] + part[7]));
}

/* Hardware prefetchers stop at each small page, as the caller's vectors have, and keep too few lines in
 * flight to fill one core's share of the memory bandwidth. This distance is about that share times the
 * latency. In cache the extra loads cost a tenth of the speed, so prefetching is a setting, and kept off the
 * main path. */
enum { STREAM_AHEAD_BYTES = 4096 };

INLINE void prefetch_stream(const void *position)
{
    __builtin_prefetch((const char *)position + STREAM_AHEAD_BYTES);
}

#endif
