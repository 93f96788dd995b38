#include "profiler/explain/trace/record.h"

#include <stdlib.h>

/* The hooks have no argument to spare for it. Only programs link this, so it needs no dynamic lookup. */
static _Thread_local struct recording *current __attribute__((tls_model("initial-exec")));

static int64_t set_words(const struct recording *recording, const struct recorded_array *array)
{
    return divide_up((int64_t)array->bytes, INT64_C(64) << recording->stream.line_bits);
}

static bool add_array(struct recording *recording, const struct mapped_array *mapped)
{
    struct stream_sample *stream = &recording->stream;
    int index = recording->array_count++;
    struct recorded_array *array = &recording->arrays[index];
    *array = (struct recorded_array){.start = (uintptr_t)mapped->start,
                                     .bytes = mapped->bytes,
                                     .index = index,
                                     .role = mapped->role,
                                     .shared = mapped->role >= ARRAY_X && recording->users.threads > 1,
                                     .salt = scramble(index + 1),
                                     .first_line = stream->lines};
    int64_t blocks = divide_up(mapped->bytes, INT64_C(1) << (recording->block_bits + stream->rate_bits));
    stream->lines += blocks << (recording->block_bits - stream->line_bits);
    array->touched = calloc(set_words(recording, array), sizeof *array->touched);
    return array->touched != NULL;
}

struct recording *recording_create(const struct recording_plan *plan)
{
    struct recording *recording = calloc(1, sizeof *recording);
    if (!recording)
        return NULL;
    recording->stream.line_bits = __builtin_ctz(plan->shortest_line_bytes);
    recording->stream.rate_bits = plan->rate_bits;
    recording->block_bits = __builtin_ctz(plan->longest_line_bytes);
    recording->samples_max = plan->samples_max;
    recording->users = (struct line_users){.map = plan->map,
                                           .threads = plan->threads,
                                           .line_bits = recording->stream.line_bits,
                                           .entry_bits = __builtin_ctz(plan->entry_bytes)};
    bool made = line_users_start(&recording->users);
    for (int index = 0; made && index < plan->map->count; index++)
        made = add_array(recording, &plan->map->arrays[index]);
    recording->overflowed = recording->stream.lines >= UINT32_MAX;
    if (made)
        return recording;
    recording_destroy(recording);
    return NULL;
}

static struct site find_site(struct recording *recording, uintptr_t address)
{
    uintptr_t gap_start = 0;
    uintptr_t gap_end = UINTPTR_MAX;
    for (int index = 0; index < recording->array_count; index++) {
        struct recorded_array *array = &recording->arrays[index];
        uintptr_t end = array->start + array->bytes;
        if (address >= array->start && address < end)
            return (struct site){array->start, array->bytes, array};
        if (end <= address && end > gap_start)
            gap_start = end;
        if (array->start > address && array->start < gap_end)
            gap_end = array->start;
    }
    return (struct site){gap_start, gap_end - gap_start, NULL};
}

static bool make_room(struct recording *recording)
{
    enum { FIRST_CAPACITY = 4096 };
    recording->overflowed |= recording->capacity == recording->samples_max;
    if (recording->overflowed || recording->lacked_memory)
        return false;
    int64_t capacity = min64(max64(2 * recording->capacity, FIRST_CAPACITY), recording->samples_max);
    struct access *samples = realloc(recording->stream.samples, capacity * sizeof *samples);
    recording->lacked_memory = !samples;
    if (!samples)
        return false;
    recording->stream.samples = samples;
    recording->capacity = capacity;
    return true;
}

static void keep(struct recording *recording, const struct recorded_array *array, uint64_t offset,
                 bool stores)
{
    struct stream_sample *stream = &recording->stream;
    uint64_t block = offset >> recording->block_bits >> stream->rate_bits;
    uint64_t within_block = offset & ((1U << recording->block_bits) - 1);
    struct access sample = {.line = array->first_line +
                                    ((block << recording->block_bits | within_block) >> stream->line_bits),
                            .turn = recording->clock / TURN_ACCESSES,
                            .thread = recording->thread,
                            .role = array->role,
                            .stores = stores};
    if (stream->count > 0) {
        struct access *last = &stream->samples[stream->count - 1];
        if (last->line == sample.line && last->turn == sample.turn && last->thread == sample.thread) {
            last->stores |= stores;
            return;
        }
    }
    if (stream->count < recording->capacity || make_room(recording))
        stream->samples[stream->count++] = sample;
}

static inline __attribute__((always_inline)) void note(const void *instruction, const void *address,
                                                       bool stores)
{
    struct recording *recording = current;
    struct site *site = &recording->sites[(uintptr_t)instruction / 4 % SITES];
    if (__builtin_expect((uintptr_t)address - site->start >= site->bytes, 0))
        *site = find_site(recording, (uintptr_t)address);
    struct recorded_array *array = site->array;
    if (!array)
        return;
    uint64_t offset = (uintptr_t)address - array->start;
    ++*(stores ? &array->stores : &array->loads);
    bit_set(array->touched, offset >> recording->stream.line_bits);
    if (is_followed(offset >> recording->block_bits, recording->stream.rate_bits, array->salt))
        keep(recording, array, offset, stores);
    recording->clock++;
    if (array->shared)
        line_users_note(&recording->users, recording->thread, array->index, offset, stores);
}

static void note_range(const void *instruction, const char *address, size_t bytes, bool stores)
{
    size_t entry_bytes = (size_t)1 << current->users.entry_bits;
    for (size_t done = 0; done < bytes; done += entry_bytes)
        note(instruction, address + done, stores);
}

void trace_hook_load(const void *address)
{
    note(__builtin_return_address(0), address, false);
}

void trace_hook_store(const void *address)
{
    note(__builtin_return_address(0), address, true);
}

void trace_hook_load_range(const void *address, size_t bytes)
{
    note_range(__builtin_return_address(0), address, bytes, false);
}

void trace_hook_store_range(const void *address, size_t bytes)
{
    note_range(__builtin_return_address(0), address, bytes, true);
}

void *trace_hook_memset(void *to, int byte, size_t bytes)
{
    note_range(__builtin_return_address(0), to, bytes, true);
    return memset(to, byte, bytes);
}

void *trace_hook_memmove(void *to, const void *from, size_t bytes)
{
    /* One site for each side, or they would displace each other. */
    const char *instruction = __builtin_return_address(0);
    note_range(instruction - 4, from, bytes, false);
    note_range(instruction, to, bytes, true);
    return memmove(to, from, bytes);
}

void trace_hook_nothing(void)
{
}

int64_t recording_run(struct recording *recording, task_function *traced, const void *format, int64_t task,
                      const struct product *product, int64_t clock)
{
    recording->thread = product->member;
    recording->clock = clock;
    current = recording;
    traced(format, task, product);
    current = NULL;
    return recording->clock;
}

void recording_count(const struct recording *recording, struct trace *trace)
{
    for (int index = 0; index < recording->array_count; index++) {
        const struct recorded_array *array = &recording->arrays[index];
        int64_t bytes = 0;
        for (int64_t word = set_words(recording, array) - 1; word >= 0; word--)
            bytes += (int64_t)__builtin_popcountll(array->touched[word]) << recording->stream.line_bits;
        trace->arrays[array->role].bytes += bytes;
        trace->arrays[array->role].loads += array->loads;
        trace->arrays[array->role].stores += array->stores;
        trace->bytes += bytes;
        trace->loads += array->loads;
        trace->stores += array->stores;
    }
}

void recording_destroy(struct recording *recording)
{
    if (!recording)
        return;
    for (int index = 0; index < recording->array_count; index++)
        free(recording->arrays[index].touched);
    line_users_release(&recording->users);
    free(recording->stream.samples);
    free(recording);
}
