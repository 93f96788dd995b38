/* The SIMD layer for *runs* of 1, 2 or 4 adjacent entries of a vector, of which a vec may hold several. It is
 * written with GCC's and Clang's vector types, which compile to each instruction set. */
#ifndef SPMV_KERNELS_SIMD_WIDE_H
#define SPMV_KERNELS_SIMD_WIDE_H

#include "kernels/simd/simd.h"

#if VEC_WIDTH > 1
#include "kernels/simd/pick.h"
#endif

/* Runs of floats are enough to fill an AVX-512 register, which is two vecs. Otherwise a wide_vec is a vec. */
#if defined(TEMPLATE_avx512) && defined(TEMPLATE_f32)
#define WIDE_VECS 2
typedef __m512 wide_vec;

INLINE wide_vec wide_join(const vec parts[])
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(parts[0]), parts[1], 1);
}

INLINE vec wide_part(wide_vec whole, int64_t part)
{
    return part == 0 ? _mm512_castps512_ps256(whole) : _mm512_extractf32x8_ps(whole, 1);
}

INLINE wide_vec wide_fused(wide_vec a, wide_vec b, wide_vec c)
{
    return _mm512_fmadd_ps(a, b, c);
}
#else
#define WIDE_VECS 1
#define wide_fused vec_fused
typedef vec wide_vec;

INLINE wide_vec wide_join(const vec parts[])
{
    return parts[0];
}

INLINE vec wide_part(wide_vec whole, int64_t part)
{
    (void)part;
    return whole;
}
#endif

INLINE wide_vec wide_load(const scalar *from)
{
    wide_vec whole;
    memcpy(&whole, from, sizeof whole);
    return whole;
}

#if VEC_WIDTH == 1
/* Lane i is lane (first + i * stride) / repeats of `low` and `high` joined. */
INLINE vec vec_select(vec low, vec high, int64_t first, int stride, int repeats)
{
    (void)stride;
    return first < repeats ? low : high;
}

INLINE vec vec_pick_runs(const scalar *x, const int64_t starts[], int width)
{
    (void)width;
    return vec_load(x + starts[0]);
}

INLINE void vec_add_run(scalar *to, vec v, int64_t first, int width)
{
    (void)width;
    *to += vec_lane(v, first);
}
#else
INLINE vec vec_select(vec low, vec high, int64_t first, int stride, int repeats)
{
    enum { PARTS = 1 + IS_COMPLEX, ELEMENTS = PARTS * VEC_WIDTH };
    real_bits __attribute__((vector_size(sizeof(vec)))) sources = {0};
    _Pragma("GCC unroll 16") for (int i = 0; i < ELEMENTS; i++) sources[i] =
        (int)(first + i / PARTS * stride) / repeats * PARTS + i % PARTS;
#if defined(__clang__)
    vec selected = {0};
    _Pragma("unroll") for (int i = 0; i < ELEMENTS; i++) selected[i] =
        sources[i] < ELEMENTS ? low[sources[i]] : high[sources[i] - ELEMENTS];
    return selected;
#else
    return __builtin_shuffle(low, high, sources);
#endif
}

/* The runs of `width` entries from x[starts[0]], x[starts[1]] and so on, or the start of a longer one. */
INLINE vec vec_pick_runs(const scalar *x, const int64_t starts[], int width)
{
    if (width >= VEC_WIDTH)
        return vec_load(x + starts[0]);
    return width == 1 ? vec_pick(x, starts, 8) : vec_pick_bytes(x, starts, 8, width * sizeof *x);
}

#define ADD_RUN(to, ...)                                                                                     \
    do {                                                                                                     \
        typedef real run __attribute__((vector_size(sizeof((real[]){__VA_ARGS__})), aligned(sizeof(real)))); \
        *(run *)(to) += (run){__VA_ARGS__};                                                                  \
    } while (0)

/* Adds `width` real lanes, from `first` on, to adjacent entries. */
INLINE void vec_add_run(scalar *to, vec v, int64_t first, int width)
{
    if (width == VEC_WIDTH)
        vec_store(to, vec_load(to) + v);
    else if (width == 1)
        *to += vec_lane(v, first);
    else if (width == 2)
        ADD_RUN(to, v[first], v[first + 1]);
    else
        ADD_RUN(to, v[first], v[first + 1], v[first + 2], v[first + 3]);
}
#endif

/* The sums of adjacent lanes of `low` and `high` joined. */
INLINE vec vec_fold(vec low, vec high)
{
    return vec_select(low, high, 0, 2, 1) + vec_select(low, high, 1, 2, 1);
}

/* Vec number `v` of the lanes, when each is repeated `width` times. */
INLINE vec vec_spread(const vec lanes[], int64_t v, int width)
{
    return vec_select(lanes[v / width], lanes[v / width], v % width * VEC_WIDTH, 1, width);
}

#endif
