/* AVX-512 F, VL, DQ and BW. A vec of floats is half a register, since formats have LANES lanes in any
 * precision; wide.h joins two. */
#ifndef SPMV_KERNELS_SIMD_AVX512_H
#define SPMV_KERNELS_SIMD_AVX512_H

#include <immintrin.h>

#define VEC_WIDTH 8
#define VEC_HAS_GATHER 1
#define VEC_HAS_PREDICATES 1

INLINE __m256i load_offsets(const void *indices, int bytes)
{
    return bytes == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(indices)) : _mm256_loadu_si256(indices);
}

#if defined(TEMPLATE_f32)
#define AVX(operation) _mm256_##operation##_ps
#define WIDEN_CODES _mm256_cvtepu8_epi32
typedef __m256 vec;

INLINE bool vec_has_nan(vec v)
{
    return _mm256_cmp_ps_mask(v, v, _CMP_UNORD_Q) != 0;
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
    return bytes == 8 ? _mm512_i64gather_ps(_mm512_loadu_si512(indices), x, 4)
                      : _mm256_i32gather_ps(x, load_offsets(indices, bytes), 4);
}
#else
#define AVX(operation) _mm512_##operation##_pd
#define WIDEN_CODES _mm512_cvtepu8_epi64
typedef __m512d vec;

INLINE bool vec_has_nan(vec v)
{
    return _mm512_cmp_pd_mask(v, v, _CMP_UNORD_Q) != 0;
}

INLINE vec vec_nudge(vec v, const int8_t *differences)
{
    return (vec)_mm512_add_epi64((__m512i)v,
                                 _mm512_cvtepi8_epi64(_mm_loadl_epi64((const void *)differences)));
}

INLINE vec vec_widen(const float *from)
{
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
}

INLINE vec vec_gather(const scalar *x, const void *indices, int bytes)
{
    return bytes == 8 ? _mm512_i64gather_pd(_mm512_loadu_si512(indices), x, 8)
                      : _mm512_i32gather_pd(load_offsets(indices, bytes), x, 8);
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

INLINE vec vec_keep(vec v, unsigned lanes)
{
    return AVX(maskz_mov)((__mmask8)lanes, v);
}

INLINE vec vec_load_masked(const scalar *from, unsigned lanes)
{
    return AVX(maskz_loadu)((__mmask8)lanes, from);
}

INLINE void vec_store_masked(scalar *to, vec v, unsigned lanes)
{
    AVX(mask_storeu)(to, (__mmask8)lanes, v);
}

INLINE vec vec_look_up_tiny(const scalar *table, const uint8_t *codes)
{
    return AVX(permutex2var)(AVX(loadu)(table), WIDEN_CODES(_mm_loadl_epi64((const void *)codes)),
                             AVX(loadu)(table + VEC_WIDTH));
}

#endif
