/* The SIMD layer for complex values: what real.h offers, with real and imaginary parts side by side.
 *
 * A product is (a c - b d, a d + b c), unfused and without C's rescue of Inf from NaN, so that it has the
 * same bits at every width. It is written with GCC's and Clang's vector types, which compile to each
 * instruction set. */
#ifndef SPMV_KERNELS_SIMD_COMPLEX_H
#define SPMV_KERNELS_SIMD_COMPLEX_H

#define VEC_HAS_GATHER 0
#define VEC_HAS_PREDICATES 0

#if defined(TEMPLATE_c128)
#define NUMBERS_IN_128_BITS 1
#else
#define NUMBERS_IN_128_BITS 2
#endif

#if defined(TEMPLATE_avx512)
#include <immintrin.h>
#define VEC_WIDTH (4L * NUMBERS_IN_128_BITS)
#elif defined(TEMPLATE_avx2)
#include <immintrin.h>
#define VEC_WIDTH (2L * NUMBERS_IN_128_BITS)
#elif defined(TEMPLATE_neon)
#define VEC_WIDTH NUMBERS_IN_128_BITS
#else
#define VEC_WIDTH 1
#endif

typedef real vec __attribute__((vector_size(VEC_WIDTH * sizeof(scalar))));
typedef real_bits vec_bits __attribute__((vector_size(sizeof(vec))));

/* item(0), item(1), ... for each lane. */
#if VEC_WIDTH == 1
#define LANE_LIST(item) item(0)
#elif VEC_WIDTH == 2
#define LANE_LIST(item) item(0), item(1)
#elif VEC_WIDTH == 4
#define LANE_LIST(item) item(0), item(1), item(2), item(3)
#else
#define LANE_LIST(item) item(0), item(1), item(2), item(3), item(4), item(5), item(6), item(7)
#endif

#define REAL_TWICE(lane) 2 * (lane), 2 * (lane)
#define IMAGINARY_TWICE(lane) 2 * (lane) + 1, 2 * (lane) + 1
#define SWAPPED(lane) 2 * (lane) + 1, 2 * (lane)
#define BIT_TWICE(lane) 1 << (lane), 1 << (lane)
#define PARTS(lane) first, second

#if defined(__clang__)
#define SHUFFLE(v, item) __builtin_shufflevector(v, v, LANE_LIST(item))
#else
#define SHUFFLE(v, item) __builtin_shuffle(v, (vec_bits){LANE_LIST(item)})
#endif

INLINE vec vec_of_parts(real first, real second)
{
    return (vec){LANE_LIST(PARTS)};
}

INLINE vec vec_splat(scalar value)
{
    return vec_of_parts(__real__ value, __imag__ value);
}

INLINE scalar vec_lane(vec v, int64_t lane)
{
    return __builtin_complex((real)v[2 * lane], (real)v[2 * lane + 1]);
}

INLINE scalar scalar_conjugate(scalar value)
{
    return __builtin_complex(__real__ value, -__imag__ value);
}

INLINE vec vec_conjugate(vec v)
{
    return (vec)((vec_bits)v ^ (vec_bits)vec_of_parts(0, -(real)0));
}

INLINE scalar scalar_multiply(scalar a, scalar b)
{
    return __builtin_complex(__real__ a * __real__ b - __imag__ a * __imag__ b,
                             __real__ a * __imag__ b + __imag__ a * __real__ b);
}

INLINE vec vec_multiply(vec a, vec b)
{
    vec crossed = SHUFFLE(a, IMAGINARY_TWICE) * SHUFFLE(b, SWAPPED);
    return SHUFFLE(a, REAL_TWICE) * b - vec_conjugate(crossed);
}

INLINE vec vec_fused(vec a, vec b, vec c)
{
    return vec_multiply(a, b) + c;
}

/* A real factor leaves an Inf as it is, where its imaginary zero would make a NaN of the other part. */
INLINE scalar scalar_scale(scalar factor, scalar value)
{
    if (SELDOM(__imag__ factor != 0))
        return scalar_multiply(factor, value);
    return __builtin_complex(__real__ factor * __real__ value, __real__ factor * __imag__ value);
}

INLINE vec vec_scale(scalar factor, vec v)
{
    return SELDOM(__imag__ factor != 0) ? vec_multiply(vec_splat(factor), v) : __real__ factor * v;
}

INLINE vec vec_keep(vec v, unsigned lanes)
{
    vec_bits bits = {LANE_LIST(BIT_TWICE)};
    return (vec)((vec_bits)v & ((bits & (real_bits)(lanes & UINT8_MAX)) == bits));
}

INLINE vec vec_load_masked(const scalar *from, unsigned lanes)
{
    vec v = {0};
    FOR_EACH_LANE (lane, VEC_WIDTH) {
        if (lanes >> lane & 1) {
            v[2 * lane] = __real__ from[lane];
            v[2 * lane + 1] = __imag__ from[lane];
        }
    }
    return v;
}

/* No coding applies to complex values; this only lets the shared decoder compile. */
INLINE vec vec_widen(const float *from)
{
    return vec_splat(*from);
}

#include "kernels/simd/pick.h"

INLINE vec vec_pick(const scalar *x, const void *indices, int bytes)
{
    return vec_pick_bytes(x, indices, bytes, sizeof *x);
}

#endif
