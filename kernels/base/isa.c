#include "kernels/base/isa.h"

#include <stdlib.h>
#include <strings.h>

const char *const isa_names[ISA_COUNT] = {NULL, "portable", "neon", "avx2", "avx512"};

isa_set isa_detect(void)
{
    isa_set set = 1U << ISA_PORTABLE;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        set |= 1U << ISA_AVX2;
    if (isa_in(set, ISA_AVX2) && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        set |= 1U << ISA_AVX512;
#elif defined(__aarch64__)
    set |= 1U << ISA_NEON;
#endif
    return set;
}

isa_set isa_allowed(void)
{
    const char *widest = getenv("SPMV_ISA");
    for (enum isa isa = ISA_PORTABLE; widest && isa < ISA_COUNT; isa++)
        if (strcasecmp(widest, isa_names[isa]) == 0)
            return isa_detect() & ((2U << isa) - 1);
    return isa_detect();
}

enum isa isa_widest(isa_set set)
{
    enum isa isa = ISA_COUNT - 1;
    while (isa > ISA_PORTABLE && !isa_in(set, isa))
        isa--;
    return isa;
}
