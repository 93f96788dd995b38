/* Measures the bounds of matrices that are built to have one bottleneck, and fails if another is named. */
#include "kernels/base/numbers.h"
#include "profiler/explain/bounds/bounds.h"
#include "tests/explain/built.h"

#include <err.h>
#include <math.h>

static const struct exhibit {
    const char *name;
    enum build build;
    enum value_type type;
    int level;            /* of the cache that sizes it: 0 for the last, 1 for the one before */
    double cache_per_row; /* the bytes of that cache for each row */
    enum bottleneck_class dominant;
} exhibits[] = {
    {"strided", BUILD_STRIDED, VALUE_F64, 0, 24, CLASS_MB},
    {"scattered", BUILD_SCATTERED, VALUE_F64, 0, 8, CLASS_ML},
    {"long row", BUILD_LONG_ROW, VALUE_F64, 0, 128, CLASS_IMB},
    {"band in cache", BUILD_BAND, VALUE_F64, 1, 400, CLASS_CMP},
};

static const char *class_name(enum bottleneck_class bit)
{
    return class_table[__builtin_ctz(bit)].name;
}

static int64_t rows_for(const struct exhibit *exhibit, int threads)
{
    static const double most_cache_bytes = 256 << 20;
    struct machine machine;
    machine_assume(&machine);
    double bytes =
        cost_capacity_bytes(&machine, (int)max64(0, machine.level_count - 2 - exhibit->level), threads, 1);
    return (int64_t)(fmin(bytes, most_cache_bytes) / exhibit->cache_per_row);
}

static bool is_classed_so(const struct exhibit *exhibit, int threads)
{
    static const double seconds = 0.4;
    struct built built;
    struct bounds bounds;
    struct error error;
    if (!built_create(&built, exhibit->build, rows_for(exhibit, threads), exhibit->type, threads, &error) ||
        !bounds_measure(&bounds, &(struct bounds_evidence){0}, &built.a, &built.request, seconds, &error))
        errx(1, "%s: %s", exhibit->name, error.message);
    arena_release(&built.memory);

    unsigned classes = bounds_classify(&bounds);
    enum bottleneck_class dominant = bounds_dominant(&bounds);
    printf("%-14s %10lld", exhibit->name, (long long)built.a.nnz);
    for (const struct bound *bound = bound_table; bound < bound_table + BOUND_COUNT; bound++)
        printf(" %6.2f", bound_get(&bounds, bound) / 1e9);
    printf("  %-9s %-8s", class_name(exhibit->dominant), class_name(dominant));
    for (const struct class_description *each = class_table; each < class_table + BOTTLENECK_CLASSES; each++)
        if (classes & each->bit)
            printf(" %s", each->name);
    putchar('\n');
    return dominant == exhibit->dominant && classes & dominant;
}

int main(void)
{
    struct share share;
    share_detect(&share, 0);
    printf("Bounds in Gflop/s, with threads: %d\n%-14s %10s", share.threads, "Matrix", "Entries");
    for (const struct bound *bound = bound_table; bound < bound_table + BOUND_COUNT; bound++)
        printf(" %6s", bound->symbol);
    puts("  Built for Dominant Classes");
    int wrong = 0;
    for (const struct exhibit *exhibit = exhibits; exhibit < exhibits + COUNT_OF(exhibits); exhibit++) {
        if (exhibit->dominant == CLASS_IMB && share.threads == 1)
            printf("%-14s skipped: one thread cannot be out of balance\n", exhibit->name);
        else
            wrong += !is_classed_so(exhibit, share.threads);
    }
    if (wrong)
        errx(1, "%d of them were not classed as they were built", wrong);
    return 0;
}
