/* Each thread fetches a block, parses it, and waits its turn to hand it over. Fetching and handing over have
 * a lock each, so that all three overlap. */
#include "store/matrix/text/entries.h"

#include "kernels/base/team.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

/* Beyond TEXT_IDLE_BYTES, the most text there may be for each entry. */
enum { BYTES_PER_ENTRY_MAX = 1024 };

struct worker {
    struct batch batch;
    struct source source;
    struct error error;
    int64_t end_line, end_offset; /* of its block */
};

struct pipeline {
    const struct layout *layout;
    bool (*take)(void *context, const struct batch *batch);
    void *context;
    struct worker *workers;
    atomic_bool stopped;

    pthread_mutex_t fetching;
    struct text *text;
    int64_t fetched_blocks;

    pthread_mutex_t taking;
    pthread_cond_t turn_ended;
    int64_t taken_blocks, entries;
    int64_t first_number;         /* of a numbered layout */
    struct statements statements; /* with those of the comments since the latest entry */
    bool failed;
    const struct error *error; /* the first in the file's order; NULL if fetching has set the source's own */
};

/* Returns the block's number, or -1 if there is no more to do. */
static int64_t fetch(struct pipeline *pipeline, struct worker *worker, bool *ok)
{
    struct batch *batch = &worker->batch;
    int64_t number = -1;
    pthread_mutex_lock(&pipeline->fetching);
    if (!pipeline->stopped) {
        number = pipeline->fetched_blocks++;
        *ok = text_take_block(pipeline->text, &batch->text);
        if (!*ok || batch->text.next == batch->text.whole_end)
            pipeline->stopped = true;
        worker->end_line = pipeline->text->line;
        worker->end_offset = pipeline->text->source->offset;
    }
    pthread_mutex_unlock(&pipeline->fetching);
    return number;
}

static bool parse(struct worker *worker, const struct layout *layout)
{
    struct batch *batch = &worker->batch;
    batch->count = 0;
    batch->start = batch->text.next;
    batch->start_line = batch->text.line;
    int64_t lines = worker->end_line - batch->start_line;
    if (lines > batch->capacity) {
        free(batch->indices[0]);
        batch->capacity = lines + lines / 4;
        batch->indices[0] = malloc((size_t)batch->capacity * (2 * sizeof(int64_t) + 2 * sizeof(double)));
        if (!batch->indices[0])
            return OUT_OF_MEMORY(&worker->source);
        batch->indices[1] = batch->indices[0] + batch->capacity;
        batch->values = (double *)(batch->indices[1] + batch->capacity);
    }
    return batch_parse(batch, layout);
}

/* A comment among the entries speaks of those beside it, so only those after the last are kept. */
static void hear_footer(struct pipeline *pipeline, const struct batch *batch)
{
    if (batch->count > 0)
        pipeline->statements = *pipeline->layout->statements;
    statements_hear_comments(&pipeline->statements, batch->tail, batch->text.whole_end, batch->tail_line);
}

/* A batch that did not parse still has the entries before its bad line, where an earlier fault may lie. */
static bool hand_over(struct pipeline *pipeline, struct worker *worker, bool parsed)
{
    struct batch *batch = &worker->batch;
    int64_t promised = pipeline->layout->promised, room = promised - pipeline->entries;
    if (promised >= 0 && batch->count + !parsed > room && batch->indices[0])
        return REFUSE(&worker->source, batch_line(batch, room),
                      "the file goes on after the last of its %" PRId64 " entries", promised);
    if (pipeline->entries == 0)
        pipeline->first_number = batch->first_number;
    if (pipeline->layout->is_numbered && batch->count > 0 &&
        batch->first_number != pipeline->first_number + pipeline->entries)
        return batch_refuse_number(batch, batch_line(batch, 0));
    if ((batch->count > 0 && !pipeline->take(pipeline->context, batch)) || !parsed)
        return false;
    pipeline->entries += batch->count;
    if ((worker->end_offset - TEXT_IDLE_BYTES) / BYTES_PER_ENTRY_MAX > pipeline->entries)
        return text_refuse_idle(&batch->text);
    if (pipeline->layout->statements)
        hear_footer(pipeline, batch);
    text_merge_block(pipeline->text, &batch->text);
    return true;
}

static bool work(void *context, int64_t part)
{
    struct pipeline *pipeline = context;
    struct worker *worker = &pipeline->workers[part];
    bool fetched = false;
    for (int64_t number; (number = fetch(pipeline, worker, &fetched)) >= 0;) {
        bool parsed = fetched && parse(worker, pipeline->layout);
        if (!parsed)
            pipeline->stopped = true;
        pthread_mutex_lock(&pipeline->taking);
        while (pipeline->taken_blocks != number)
            pthread_cond_wait(&pipeline->turn_ended, &pipeline->taking);
        if (!pipeline->failed && !(fetched && hand_over(pipeline, worker, parsed))) {
            pipeline->stopped = pipeline->failed = true;
            pipeline->error = fetched ? &worker->error : NULL;
        }
        pipeline->taken_blocks++;
        pthread_cond_broadcast(&pipeline->turn_ended);
        pthread_mutex_unlock(&pipeline->taking);
    }
    return true;
}

static bool run(struct pipeline *pipeline, int team)
{
    struct text *text = pipeline->text;
    struct source *source = text->source;
    for (struct worker *worker = pipeline->workers; worker < pipeline->workers + team; worker++) {
        source_stand_in(&worker->source, source, &worker->error);
        if (!text_open_block(&worker->batch.text, text, &worker->source))
            return OUT_OF_MEMORY(source);
    }
    team_run(team, team, work, pipeline);
    if (pipeline->error && source->error)
        *source->error = *pipeline->error;
    if (pipeline->failed)
        return false;
    if (pipeline->entries < pipeline->layout->promised)
        return REFUSE(source, text->line, "the file ends after %" PRId64 " of its %" PRId64 " entries",
                      pipeline->entries, pipeline->layout->promised);
    if (pipeline->layout->statements && pipeline->entries > 0)
        *pipeline->layout->statements = pipeline->statements;
    return text_finish(text);
}

bool entries_read(struct text *text, const struct layout *layout,
                  bool (*take)(void *context, const struct batch *batch), void *context)
{
    int team = source_team(text->source, text->source->ended ? 0 : INT64_MAX);
    struct pipeline pipeline = {.layout = layout,
                                .take = take,
                                .context = context,
                                .workers = calloc((size_t)team, sizeof *pipeline.workers),
                                .fetching = PTHREAD_MUTEX_INITIALIZER,
                                .text = text,
                                .taking = PTHREAD_MUTEX_INITIALIZER,
                                .turn_ended = PTHREAD_COND_INITIALIZER};
    if (!pipeline.workers)
        return OUT_OF_MEMORY(text->source);
    bool ok = run(&pipeline, team);
    for (int part = 0; part < team; part++) {
        text_close(&pipeline.workers[part].batch.text);
        free(pipeline.workers[part].batch.indices[0]);
    }
    free(pipeline.workers);
    return ok;
}
