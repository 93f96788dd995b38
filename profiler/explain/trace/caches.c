/* Set-associative LRU caches, each fed the misses of the one inside it. A sample of one line in n runs
 * through caches with one set in n.
 *
 * A set is a stack, most recent first, and a line at depth d is a hit with more than d ways (Mattson et al.,
 * 1970). So one stack for x and one for the rest give the misses of every split of the ways at once. */
#include "profiler/explain/trace/sample.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { ASSUMED_WAYS = 16, ABSENT = INT_MAX };

enum stack { STACK_ALL, STACK_X, STACK_REST, STACK_COUNT };

/* Times count samples from 1, so a zeroed way is empty. */
struct way {
    uint32_t line, time;
};

struct last_write {
    uint32_t time, instance;
};

struct cache {
    struct trace_level *level;
    int line_shift; /* from the samples' lines to this level's */
    uint32_t sets;
    int depth;  /* the ways, or fewer if the stream has not the lines to fill them */
    int stacks; /* for each set */
    struct way *ways;
    struct last_write *writes; /* for each line */
    int64_t depths[STACK_COUNT]
                  [TRACE_WAYS_MAX + 1]; /* of the lines found in a split cache; the last is for none */
};

static const char *why_unsplit(const struct trace_cache *cache, int simulated_ways)
{
    if (cache->ways == 0)
        return "the number of ways is not known";
    if (cache->ways == 1)
        return "the cache has one way";
    if (cache->ways > TRACE_WAYS_MAX)
        return "the cache has too many ways to list";
    return simulated_ways == cache->ways ? NULL : "the cache has too few sets for a sample this thin";
}

static bool cache_start(struct cache *cache, struct trace_level *level, const struct stream_sample *stream,
                        int threads)
{
    const struct trace_cache *real = &level->cache;
    double capacity = ldexp((double)real->bytes / real->line_bytes, -stream->rate_bits);
    double sets =
        fmax(1, round(capacity / (double)min64(real->ways ? real->ways : ASSUMED_WAYS, TRACE_WAYS_MAX)));
    int ways = (int)fmax(1, round(capacity / sets));
    level->unsplit_reason = why_unsplit(real, ways);

    cache->level = level;
    cache->line_shift = __builtin_ctz(real->line_bytes) - stream->line_bits;
    int64_t lines = max64(1, stream->lines >> cache->line_shift);
    cache->sets = (uint32_t)fmin(sets, (double)lines);
    cache->depth = (int)min64(ways, divide_up(lines, cache->sets));
    cache->stacks = level->unsplit_reason ? 1 : STACK_COUNT;
    cache->ways = calloc(divide_up(threads, real->threads) * cache->sets * cache->stacks * cache->depth,
                         sizeof *cache->ways);
    cache->writes = calloc(lines, sizeof *cache->writes);
    return cache->ways && cache->writes;
}

/* Puts the line on top. Returns the depth that it had, or ABSENT, and when it was last used. */
static int raise_line(struct way *stack, int depth, struct way used, uint32_t *last_time)
{
    struct way moving = used;
    for (int place = 0; place < depth && moving.time; place++) {
        struct way displaced = stack[place];
        stack[place] = moving;
        if (displaced.time && displaced.line == used.line) {
            *last_time = displaced.time;
            return place;
        }
        moving = displaced;
    }
    return ABSENT;
}

/* Returns whether it missed. */
static bool cache_access(struct cache *cache, struct access sample, uint32_t time, bool counts,
                         const struct trace *trace)
{
    struct trace_level *level = cache->level;
    struct way used = {sample.line >> cache->line_shift, time};
    uint32_t instance = sample.thread / level->cache.threads;
    struct way *set = cache->ways + ((int64_t)instance * cache->sets + used.line % cache->sets) *
                                        cache->stacks * cache->depth;
    struct last_write write =
        role_is_written(sample.role) ? cache->writes[used.line] : (struct last_write){0};
    uint32_t valid_from = write.instance == instance ? 0 : write.time;

    uint32_t last_time = 0;
    bool present = raise_line(set, cache->depth, used, &last_time) != ABSENT;
    bool missed = !present || last_time < valid_from;
    if (counts && missed) {
        level->misses += trace->one_line_in;
        level->array_misses[sample.role] += trace->one_line_in;
        level->group_misses[sample.thread / trace->threads_per_group] += trace->one_line_in;
        level->coherence_misses += present ? trace->one_line_in : 0;
    }
    if (!level->unsplit_reason) {
        enum stack stack = sample.role == trace->isolated ? STACK_X : STACK_REST;
        int depth = raise_line(set + (int64_t)stack * cache->depth, cache->depth, used, &last_time);
        cache->depths[stack][depth == ABSENT || last_time < valid_from ? TRACE_WAYS_MAX : depth] += counts;
    }
    return missed;
}

static int64_t misses_with(const int64_t depths[TRACE_WAYS_MAX + 1], int ways)
{
    int64_t misses = 0;
    for (int depth = ways; depth <= TRACE_WAYS_MAX; depth++)
        misses += depths[depth];
    return misses;
}

/* A sample that drew an array's busier lines can scale up to more misses than the array has accesses, which
 * are counted exactly. The surplus comes off every sum, and is returned. */
static int64_t drop_surplus(struct trace_level *level, const struct trace *trace)
{
    int64_t surplus = 0;
    for (int role = 0; role < ARRAY_ROLE_COUNT; role++) {
        int64_t over =
            max64(0, level->array_misses[role] - trace->arrays[role].loads - trace->arrays[role].stores);
        level->array_misses[role] -= over;
        surplus += over;
    }
    int64_t left = surplus, among = level->misses;
    for (int group = 0; group < trace->groups && left > 0; group++) {
        int64_t share = (int64_t)((__int128)left * level->group_misses[group] / among);
        among -= level->group_misses[group];
        level->group_misses[group] -= share;
        left -= share;
    }
    level->misses -= surplus;
    level->coherence_misses = min64(level->coherence_misses, level->misses);
    return surplus;
}

static void weigh_splits(const struct cache *cache, int one_line_in, int64_t surplus)
{
    struct trace_level *level = cache->level;
    for (int x_ways = 1; !level->unsplit_reason && x_ways < level->cache.ways; x_ways++) {
        int64_t sampled = misses_with(cache->depths[STACK_X], x_ways) +
                          misses_with(cache->depths[STACK_REST], level->cache.ways - x_ways);
        level->split_misses[x_ways] = max64(0, one_line_in * sampled - surplus);
        if (level->misses - level->split_misses[x_ways] > level->saved_misses) {
            level->saved_misses = level->misses - level->split_misses[x_ways];
            level->best_x_ways = x_ways;
        }
    }
}

static void run_pass(struct cache caches[], const struct stream_sample *stream, int pass,
                     const struct trace *trace)
{
    for (int64_t i = 0; i < stream->count; i++) {
        struct access sample = stream->samples[i];
        uint32_t time = pass * stream->count + i + 1;
        bool missed = true;
        for (struct cache *cache = caches; cache < caches + trace->level_count; cache++) {
            missed = missed && cache_access(cache, sample, time, pass > 0, trace);
            if (sample.stores)
                cache->writes[sample.line >> cache->line_shift] =
                    (struct last_write){time, sample.thread / cache->level->cache.threads};
        }
    }
}

bool caches_simulate(const struct stream_sample *stream, struct trace *trace)
{
    struct cache caches[TRACE_LEVELS_MAX] = {0};
    bool started = true;
    for (int level = 0; started && level < trace->level_count; level++)
        started = cache_start(&caches[level], &trace->levels[level], stream, trace->threads);
    for (int pass = 0; started && pass < 2; pass++)
        run_pass(caches, stream, pass, trace);
    for (int level = 0; level < trace->level_count; level++) {
        if (started)
            weigh_splits(&caches[level], trace->one_line_in, drop_surplus(&trace->levels[level], trace));
        free(caches[level].ways);
        free(caches[level].writes);
    }
    return started;
}
