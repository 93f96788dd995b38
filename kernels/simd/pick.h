/* For the SIMD layer: fills a vec with items of several reals, such as complex numbers or runs of entries.
 * Each is moved whole, as one load. */
#ifndef SPMV_KERNELS_SIMD_PICK_H
#define SPMV_KERNELS_SIMD_PICK_H

#define PICK_8(item) as_double(&PICK(item))
#define PICK_16_TWICE(item)                                                                                  \
    _mm256_loadu2_m128d((const double *)&PICK((item) + 1), (const double *)&PICK(item))
#define PICK_32(item) _mm256_loadu_pd((const double *)&PICK(item))

INLINE double as_double(const scalar *from)
{
    double bits = 0;
    memcpy(&bits, from, sizeof bits);
    return bits;
}

/* The items at x[indices[0]], x[indices[1]] and so on. They have 8, 16 or 32 bytes, and no more than a vec.
 */
INLINE vec vec_pick_bytes(const scalar *x, const void *indices, int bytes, size_t item_bytes)
{
    union {
        vec whole;
        double in_16 __attribute__((vector_size(16)));
#if defined(TEMPLATE_avx2) || defined(TEMPLATE_avx512)
        __m256d in_32;
#endif
#if defined(TEMPLATE_avx512)
        __m512d in_64;
#endif
    } picked;
    if (item_bytes == sizeof(vec))
        memcpy(&picked.whole, &PICK(0), sizeof(vec));
#if defined(TEMPLATE_avx512)
    else if (sizeof(vec) == 64 && item_bytes == 8)
        picked.in_64 =
            (__m512d){PICK_8(0), PICK_8(1), PICK_8(2), PICK_8(3), PICK_8(4), PICK_8(5), PICK_8(6), PICK_8(7)};
    else if (sizeof(vec) == 64 && item_bytes == 16)
        picked.in_64 = _mm512_insertf64x4(_mm512_castpd256_pd512(PICK_16_TWICE(0)), PICK_16_TWICE(2), 1);
    else if (sizeof(vec) == 64)
        picked.in_64 = _mm512_insertf64x4(_mm512_castpd256_pd512(PICK_32(0)), PICK_32(1), 1);
#endif
#if defined(TEMPLATE_avx2) || defined(TEMPLATE_avx512)
    else if (item_bytes == 8)
        picked.in_32 = (__m256d){PICK_8(0), PICK_8(1), PICK_8(2), PICK_8(3)};
    else
        picked.in_32 = PICK_16_TWICE(0);
#else
    else
        picked.in_16 = (__typeof__(picked.in_16)){PICK_8(0), PICK_8(1)};
#endif
    return picked.whole;
}

#endif
