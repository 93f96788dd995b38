/* A thread's floating-point mode: how it rounds, whether it flushes subnormal numbers to zero, and which
 * exceptions trap. A product reads it on every call, so these go to the control register where they can. */
#ifndef SPMV_KERNELS_BASE_FLOAT_MODE_H
#define SPMV_KERNELS_BASE_FLOAT_MODE_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint64_t float_mode;

#if defined(__x86_64__)

enum { MXCSR_RAISED_FLAGS = 0x3f, MXCSR_TRAP_MASKS = 0x1f80 };

static inline float_mode float_mode_get(void)
{
    return __builtin_ia32_stmxcsr() & ~MXCSR_RAISED_FLAGS;
}

static inline void float_mode_set(float_mode mode)
{
    __builtin_ia32_ldmxcsr((uint32_t)mode | (__builtin_ia32_stmxcsr() & MXCSR_RAISED_FLAGS));
}

static inline float_mode float_mode_without_traps(float_mode mode)
{
    return mode | MXCSR_TRAP_MASKS;
}

#elif defined(__aarch64__)

enum { FPCR_TRAP_ENABLES = 0x9f00 };

static inline float_mode float_mode_get(void)
{
    float_mode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_set(float_mode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

static inline float_mode float_mode_without_traps(float_mode mode)
{
    return mode & ~(float_mode)FPCR_TRAP_ENABLES;
}

#else /* ISO C knows only of rounding. */

static inline float_mode float_mode_get(void)
{
    return (float_mode)fegetround();
}

static inline void float_mode_set(float_mode mode)
{
    fesetround((int)mode);
}

static inline float_mode float_mode_without_traps(float_mode mode)
{
    return mode;
}

#endif

/* With true, gives this thread the default environment, which planning needs to compare and copy values
 * exactly. With false, gives it back the host program's, raised flags included. Returns which it had. */
bool float_mode_use_default(bool wanted);

#endif
