#include "profiler/core/measure/timing.h"
#include "profiler/machine/probe/speeds.h"

#include <math.h>

/* As many independent chains as the registers hold, to cover the latency of every unit. */
#if defined(__x86_64__)
#include <immintrin.h>
#define REGISTER "+x"
enum { CHAINS = 14 };
#elif defined(__aarch64__)
#include <arm_neon.h>
#define REGISTER "+w"
enum { CHAINS = 24 };
#else
#define REGISTER "+f"
enum { CHAINS = 14 };
#endif

enum { ROUND_STEPS = 1 << 14, THREAD_ROUNDS = 32, TRIALS_MIN = 2 };

#define TARGET(features) __attribute__((target(features)))
#define ANY_TARGET

/* The empty statements hide the values from the compiler, which can then neither fold, hoist nor vectorise
 * the steps. All stay zero; no unit is faster for that. */
#define DEFINE_ROUND(name, attributes, type, step)                                                           \
    attributes static void name(void)                                                                        \
    {                                                                                                        \
        type factor = {0}, term = {0}, sums[CHAINS] = {0};                                                   \
        __asm__ volatile("" : REGISTER(factor), REGISTER(term));                                             \
        for (int round = 0; round < ROUND_STEPS; round++)                                                    \
            _Pragma("GCC unroll 24") for (int chain = 0; chain < CHAINS; chain++)                            \
            {                                                                                                \
                type sum = sums[chain];                                                                      \
                sum = (step);                                                                                \
                __asm__ volatile("" : REGISTER(sum));                                                        \
                sums[chain] = sum;                                                                           \
            }                                                                                                \
    }

DEFINE_ROUND(scalar_f64, ANY_TARGET, double, (sum * factor) + term)
DEFINE_ROUND(scalar_f32, ANY_TARGET, float, (sum * factor) + term)

#if defined(__x86_64__)
DEFINE_ROUND(avx2_f64, TARGET("avx2,fma"), __m256d, _mm256_fmadd_pd(factor, term, sum))
DEFINE_ROUND(avx2_f32, TARGET("avx2,fma"), __m256, _mm256_fmadd_ps(factor, term, sum))
DEFINE_ROUND(avx512_f64, TARGET("avx512f"), __m512d, _mm512_fmadd_pd(factor, term, sum))
DEFINE_ROUND(avx512_f32, TARGET("avx512f"), __m512, _mm512_fmadd_ps(factor, term, sum))
#elif defined(__aarch64__)
DEFINE_ROUND(neon_f64, ANY_TARGET, float64x2_t, vfmaq_f64(sum, factor, term))
DEFINE_ROUND(neon_f32, ANY_TARGET, float32x4_t, vfmaq_f32(sum, factor, term))
#endif

static const struct round {
    void (*run)(void);
    int lanes;
} rounds[ISA_COUNT][VALUE_F32 + 1] = {
    [ISA_PORTABLE] = {{scalar_f64, 1}, {scalar_f32, 1}},
#if defined(__x86_64__)
    [ISA_AVX2] = {{avx2_f64, 4}, {avx2_f32, 8}},
    [ISA_AVX512] = {{avx512_f64, 8}, {avx512_f32, 16}},
#elif defined(__aarch64__)
    [ISA_NEON] = {{neon_f64, 2}, {neon_f32, 4}},
#endif
};

/* Timed as a team, since threads that share a core are each fastest while the other pauses. Rounds are handed
 * out as threads finish them, so that slower cores count for what they give. */
double arithmetic_flops_per_second(enum isa isa, enum value_type type, int threads, double seconds)
{
    struct round round = rounds[isa][type];
    int count = threads * THREAD_ROUNDS;
    double best = INFINITY, now = clock_seconds(), end = now + seconds;
    for (int trial = 0; trial < TRIALS_MIN || now < end; trial++) {
        double start = now;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int i = 0; i < count; i++)
            round.run();
        now = clock_seconds();
        best = fmin(best, now - start);
    }
    return 2.0 * round.lanes * CHAINS * ROUND_STEPS * count / best;
}
