/* The instruction sets that kernels are compiled for. */
#ifndef SPMV_KERNELS_BASE_ISA_H
#define SPMV_KERNELS_BASE_ISA_H

#include <stdbool.h>

enum isa { ISA_NONE, ISA_PORTABLE, ISA_NEON, ISA_AVX2, ISA_AVX512, ISA_COUNT };

typedef unsigned isa_set; /* bit 1 << isa for each member */

/* Indexed by enum isa: "portable", "neon", "avx2", "avx512". The first is NULL. */
extern const char *const isa_names[ISA_COUNT];

/* What this processor and its operating system can run. Always holds ISA_PORTABLE. */
isa_set isa_detect(void);

/* Those of them that are no wider than the one that SPMV_ISA names, if it names one. */
isa_set isa_allowed(void);

static inline bool isa_in(isa_set set, enum isa isa)
{
    return set >> isa & 1;
}

/* The member with the widest vectors. */
enum isa isa_widest(isa_set set);

#endif
