/* The SIMD layer for real values.
 *
 * An instruction set's header defines VEC_WIDTH and these, where bit i of `lanes` stands for lane i and
 * higher bits are ignored:
 *
 *   vec_splat(s)                     s in every lane
 *   vec_fused(a, b, c)               a b + c, rounded once if the processor can
 *   vec_keep(v, lanes)               zero in the other lanes
 *   vec_load_masked(p, lanes)        zero in the other lanes, whose memory is not touched
 *   vec_widen(floats)
 *
 * With VEC_HAS_GATHER or VEC_HAS_PREDICATES it also defines these, which are otherwise built from scalars
 * here:
 *
 *   vec_gather(x, indices, bytes)    vec_pick by the gather instruction, for indices of 2, 4 or 8 bytes
 *   vec_has_nan(v)
 *   vec_nudge(v, differences)        each lane's bits plus a signed byte
 *   vec_look_up_tiny(table, codes)   vec_pick from a table of 16, for one-byte codes
 *   vec_store_masked(p, v, lanes)
 */
#ifndef SPMV_KERNELS_SIMD_REAL_H
#define SPMV_KERNELS_SIMD_REAL_H

#if defined(TEMPLATE_avx512)
#include "kernels/simd/avx512.h"
#elif defined(TEMPLATE_avx2)
#include "kernels/simd/avx2.h"
#elif defined(TEMPLATE_neon)
#include "kernels/simd/neon.h"
#else
#include "kernels/simd/portable.h"
#endif

INLINE scalar scalar_multiply(scalar a, scalar b)
{
    return a * b;
}

INLINE scalar scalar_fused(scalar a, scalar b, scalar c)
{
#if VEC_WIDTH == 1
    return a * b + c;
#else
    return _Generic(a, float
                    : __builtin_fmaf((float)a, (float)b, (float)c), default
                    : __builtin_fma(a, b, c));
#endif
}

INLINE vec vec_multiply(vec a, vec b)
{
    return a * b;
}

INLINE scalar vec_lane(vec v, int64_t lane)
{
#if VEC_WIDTH == 1
    (void)lane;
    return v;
#else
    return v[lane];
#endif
}

/* x[indices[0]], x[indices[1]], ..., by scalar loads. */
INLINE vec vec_pick(const scalar *x, const void *indices, int bytes)
{
#if VEC_WIDTH == 1
    return PICK(0);
#elif VEC_WIDTH == 2
    return (vec){PICK(0), PICK(1)};
#elif VEC_WIDTH == 4
    return (vec){PICK(0), PICK(1), PICK(2), PICK(3)};
#else
    return (vec){PICK(0), PICK(1), PICK(2), PICK(3), PICK(4), PICK(5), PICK(6), PICK(7)};
#endif
}

INLINE scalar scalar_scale(scalar factor, scalar value)
{
    return factor * value;
}

INLINE vec vec_scale(scalar factor, vec v)
{
    return vec_splat(factor) * v;
}

INLINE scalar scalar_conjugate(scalar value)
{
    return value;
}

INLINE vec vec_conjugate(vec v)
{
    return v;
}

#endif
