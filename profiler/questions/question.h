/* A question about a matrix has one table of options and one function, whoever asks it. The command and the
 * daemon each find the machine, read the matrix and pose the request, and are then handed the answer. */
#ifndef SPMV_PROFILER_QUESTIONS_QUESTION_H
#define SPMV_PROFILER_QUESTIONS_QUESTION_H

#include "profiler/questions/common.h"

struct inquiry;

/* Takes over `json`, which may be NULL for lack of memory. `findings` is the struct that it was made from. */
typedef bool answer_presenter(const struct inquiry *inquiry, json_t *json, const void *findings,
                              struct error *error);

/* One asking of a question. */
struct inquiry {
    const struct common_options *common;
    const void *settings;    /* the question's own */
    const struct twin *twin; /* NULL for this host, if the question does without */
    const struct csr *a;
    struct request request; /* posed; inquiry_describe adds the matrix */
    int threads;            /* to work out the answer with */
    bool may_measure;
    bool writes_files; /* so that long arrays need not be in the JSON */

    /* Advice on the request, by the best grounds that the asker has. Returns it as JSON too, or NULL. */
    json_t *(*consult)(const struct inquiry *inquiry, int alternatives, struct advice *advice);
    answer_presenter *present;
    void (*warn)(void *context, const char *message);
    /* Of timings, and once more with a NULL kernel when they end. May be NULL. */
    void (*progress)(void *context, int done, int total, const char *kernel);
    void *context;
};

/* A question that has a use for a twin also has the options `machine` and `set`. */
enum twin_use {
    TWIN_UNUSED,
    TWIN_IF_OTHER, /* only if it is not this host as it is */
    TWIN_ALWAYS,
    TWIN_AS_NODE, /* of a cluster, so that the threads are each rank's */
};

struct question {
    const char *name;
    const struct option_spec *const *options;
    size_t settings_bytes;
    enum twin_use twin_use;
    bool consults;
    /* Refuses what it can by the options and the twin, before the matrix is read. May be NULL. */
    bool (*check)(const struct inquiry *inquiry, struct error *error);
    /* Ends by calling inquiry->present, unless it fails. */
    bool (*answer)(struct inquiry *inquiry, struct error *error);
};

void options_add_question(struct option_list *list, const struct question *question);

/* Only the options can ask about more threads than the host has CPUs. A share that has them is
 * oversubscribed. */
bool question_needs_twin(const struct question *question, const struct common_options *common, int host_cpus);

/* For twin_change. */
static inline int question_threads(const struct question *question, const struct common_options *common)
{
    return question->twin_use == TWIN_AS_NODE ? 0 : common->threads;
}

static inline bool question_check(const struct question *question, const struct common_options *common,
                                  const void *settings, const struct twin *twin, struct error *error)
{
    return !question->check ||
           question->check(&(struct inquiry){.common = common, .settings = settings, .twin = twin}, error);
}

/* Gives the request the features and the fingerprint of the matrix, or of the transpose that is asked for.
 * Does nothing if it has them. `effort` is as for features_extract. */
bool inquiry_describe(struct inquiry *inquiry, int64_t effort, struct error *error);

#endif
