/* Receives each load and store of a traced template, finds its array, counts it, and keeps it if its line is
 * followed. Addresses are offsets within arrays, so nothing depends on where the allocator put them. What
 * lies in no array, which is the stack and the formats' headers, is passed over. */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_RECORD_H
#define SPMV_PROFILER_EXPLAIN_TRACE_RECORD_H

#include "kernels/run/program.h"
#include "kernels/run/task.h"
#include "profiler/explain/trace/sharing.h"

/* A thread's turn is this many accesses, which take about as long as a miss to memory. */
enum { TURN_ACCESSES = 256 };

struct recorded_array {
    uintptr_t start;
    uint64_t bytes;
    int index; /* in the map */
    enum array_role role;
    bool shared; /* line_users wants it */
    uint64_t salt;
    int64_t first_line; /* in the numbering of samples */
    uint64_t *touched;  /* a set of all its lines */
    int64_t loads, stores;
};

/* The array, or the gap between arrays, that one instruction touched last and so will likely touch next. */
struct site {
    uintptr_t start, bytes;
    struct recorded_array *array;
};

enum { SITES = 2048 };

struct recording {
    struct stream_sample stream; /* task after task */
    int64_t capacity, samples_max;
    bool overflowed, lacked_memory;
    int block_bits; /* lines are followed or not in blocks of this power of two of bytes */

    int array_count;
    struct recorded_array arrays[MAPPED_ARRAYS_MAX];
    struct line_users users;

    int thread;
    int64_t clock; /* that thread's, in accesses */
    struct site sites[SITES];
};

struct recording_plan {
    const struct array_map *map;
    int threads;
    int entry_bytes;
    int shortest_line_bytes, longest_line_bytes;
    int rate_bits;
    int64_t samples_max;
};

/* NULL for lack of memory. */
struct recording *recording_create(const struct recording_plan *plan);

/* Runs a traced task as the product's member, from that thread's clock on, and returns the clock after it. */
int64_t recording_run(struct recording *recording, task_function *traced, const void *format, int64_t task,
                      const struct product *product, int64_t clock);

/* Adds each array's bytes, loads and stores to the trace. */
void recording_count(const struct recording *recording, struct trace *trace);

/* Accepts NULL. */
void recording_destroy(struct recording *recording);

/* For hooks.h. An access of up to 16 bytes is one element, and lies within a line. */
void trace_hook_load(const void *address);
void trace_hook_store(const void *address);
void trace_hook_load_range(const void *address, size_t bytes);
void trace_hook_store_range(const void *address, size_t bytes);
void *trace_hook_memset(void *to, int byte, size_t bytes);
void *trace_hook_memmove(void *to, const void *from, size_t bytes);
void trace_hook_nothing(void);

/* Plays a kernel's team on one thread. Tasks run one after another, each as the member that
 * kernels/run/program.c would give it to, and each member has a clock that counts its accesses. */
struct traced_task {
    task_function *portable, *traced;
};

/* Written by the build, from what the templates define. Ends with NULLs. */
extern const struct traced_task traced_tasks[];

/* Records y = A x by a program of portable tasks. */
bool schedule_multiply(const struct program *program, const void *x, void *y, struct recording *recording,
                       struct error *error);

#endif
