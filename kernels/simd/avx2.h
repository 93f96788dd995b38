/* AVX2 with FMA. */
#ifndef SPMV_KERNELS_SIMD_AVX2_H
#define SPMV_KERNELS_SIMD_AVX2_H

#include <immintrin.h>

#define VEC_HAS_GATHER 1
#define VEC_HAS_PREDICATES 0

#if defined(TEMPLATE_f32)
#define VEC_WIDTH 8
#define AVX(operation) _mm256_##operation##_ps
typedef __m256 vec;

INLINE __m256i lane_mask(unsigned lanes)
{
    __m256i bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_cmpeq_epi32(_mm256_set1_epi32((int)lanes) & bits, bits);
}

INLINE vec vec_nudge(vec v, const int8_t *differences)
{
    return (vec)_mm256_add_epi32((__m256i)v,
                                 _mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)differences)));
}

INLINE vec vec_widen(const float *from)
{
    return _mm256_loadu_ps(from);
}

INLINE vec vec_gather(const scalar *x, const void *indices, int bytes)
{
    if (bytes == 8)
        return _mm256_set_m128(_mm256_i64gather_ps(x, _mm256_loadu_si256((const __m256i *)indices + 1), 4),
                               _mm256_i64gather_ps(x, _mm256_loadu_si256(indices), 4));
    __m256i offsets =
        bytes == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(indices)) : _mm256_loadu_si256(indices);
    return _mm256_i32gather_ps(x, offsets, 4);
}
#else
#define VEC_WIDTH 4
#define AVX(operation) _mm256_##operation##_pd
typedef __m256d vec;

INLINE __m256i lane_mask(unsigned lanes)
{
    /* clang-format off */
    static const __m256i masks[16] = {
        {0, 0,  0,  0}, {-1, 0,  0,  0}, {0, -1,  0,  0}, {-1, -1,  0,  0},
        {0, 0, -1,  0}, {-1, 0, -1,  0}, {0, -1, -1,  0}, {-1, -1, -1,  0},
        {0, 0,  0, -1}, {-1, 0,  0, -1}, {0, -1,  0, -1}, {-1, -1,  0, -1},
        {0, 0, -1, -1}, {-1, 0, -1, -1}, {0, -1, -1, -1}, {-1, -1, -1, -1},
    };
    /* clang-format on */
    return masks[lanes % 16];
}

INLINE vec vec_nudge(vec v, const int8_t *differences)
{
    int32_t bytes = 0;
    memcpy(&bytes, differences, sizeof bytes);
    return (vec)_mm256_add_epi64((__m256i)v, _mm256_cvtepi8_epi64(_mm_cvtsi32_si128(bytes)));
}

INLINE vec vec_widen(const float *from)
{
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

INLINE vec vec_gather(const scalar *x, const void *indices, int bytes)
{
    if (bytes == 8)
        return _mm256_i64gather_pd(x, _mm256_loadu_si256(indices), 8);
    __m128i offsets = bytes == 2 ? _mm_cvtepu16_epi32(_mm_loadl_epi64(indices)) : _mm_loadu_si128(indices);
    return _mm256_i32gather_pd(x, offsets, 8);
}
#endif

INLINE vec vec_splat(scalar value)
{
    return AVX(set1)(value);
}

INLINE vec vec_fused(vec a, vec b, vec c)
{
    return AVX(fmadd)(a, b, c);
}

INLINE bool vec_has_nan(vec v)
{
    return AVX(movemask)(AVX(cmp)(v, v, _CMP_UNORD_Q)) != 0;
}

INLINE vec vec_keep(vec v, unsigned lanes)
{
    return AVX(and)(v, (vec)lane_mask(lanes));
}

INLINE vec vec_load_masked(const scalar *from, unsigned lanes)
{
    return AVX(maskload)(from, lane_mask(lanes));
}

#endif
