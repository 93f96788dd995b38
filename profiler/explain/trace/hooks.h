/* Put before each traced template, and nothing else. The compiler's calls to the thread sanitizer become
 * calls to record.c's hooks as the file is assembled, so that a build which uses the real sanitizer keeps it.
 */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_HOOKS_H
#define SPMV_PROFILER_EXPLAIN_TRACE_HOOKS_H

#define REDIRECT(from, to) __asm__(".set " #from ", " #to)

#define REDIRECT_ACCESSES(bytes)                                                                             \
    REDIRECT(__tsan_read##bytes, trace_hook_load);                                                           \
    REDIRECT(__tsan_write##bytes, trace_hook_store);                                                         \
    REDIRECT(__tsan_unaligned_read##bytes, trace_hook_load);                                                 \
    REDIRECT(__tsan_unaligned_write##bytes, trace_hook_store)

REDIRECT_ACCESSES(1);
REDIRECT_ACCESSES(2);
REDIRECT_ACCESSES(4);
REDIRECT_ACCESSES(8);
REDIRECT_ACCESSES(16);
REDIRECT(__tsan_read_range, trace_hook_load_range);
REDIRECT(__tsan_write_range, trace_hook_store_range);

/* The sanitizer intercepts these; Clang 16 and later call it by name. */
REDIRECT(memset, trace_hook_memset);
REDIRECT(memcpy, trace_hook_memmove);
REDIRECT(memmove, trace_hook_memmove);
REDIRECT(__tsan_memset, trace_hook_memset);
REDIRECT(__tsan_memcpy, trace_hook_memmove);
REDIRECT(__tsan_memmove, trace_hook_memmove);

REDIRECT(__tsan_init, trace_hook_nothing);
REDIRECT(__tsan_func_entry, trace_hook_nothing);
REDIRECT(__tsan_func_exit, trace_hook_nothing);

#endif
