/* The one ranking: which kernel to use, how fast it will be, and why. */
#ifndef SPMV_PROFILER_CORE_COST_ADVICE_H
#define SPMV_PROFILER_CORE_COST_ADVICE_H

#include "profiler/core/cost/forecast.h"
#include "profiler/core/measure/timing.h"

enum { CHOICES_MAX = 32, REASON_BYTES = 640 };

#define NEVER_BREAKS_EVEN (-1)

/* Indexed by enum source: "estimate", "model", "measured". */
extern const char *const source_names[SOURCE_COUNT];

/* Indexed by enum bottleneck. */
extern const char *const bottleneck_names[BOTTLENECK_COUNT];

struct choice {
    struct variant variant; /* variant_name, variant_format and variant_reordering spell it */
    int threads;
    double predicted_speedup; /* over the baseline on its own best number of threads */
    double speedup_interval[2];
    double adopted_speedup;   /* with an ordering, if the program keeps its vectors in that order; else 0 */
    double predicted_seconds; /* one multiply */
    double setup_seconds;
    int64_t extra_bytes;
    int64_t break_even_calls; /* or NEVER_BREAKS_EVEN */
    enum source source;
    enum bottleneck bottleneck; /* of the baseline, which this choice is to relieve */
    /* The features that weighed most; only the leader has any. */
    const struct feature *weighty_features[WEIGHTY_FEATURES];
};

struct advice {
    int count;                          /* at least 1 */
    struct choice choices[CHOICES_MAX]; /* by total time, best first; a kernel appears once */
    double baseline_seconds;
    bool remembered;   /* timings took part, from trials about as thorough as these calls would pay for */
    bool has_adoption; /* some ordering would beat choices[0] if the program adopted it */
    struct choice adoption;  /* the best such */
    double triangle_speedup; /* if symmetric only to rounding: the speedup once exactly symmetric; else 0 */
};

/* Ranks every contender by set-up plus request->calls multiplies. `timings` are what is remembered of this
 * matrix on this share of the machine; they replace predictions, and stale ones are ignored. Without a
 * `predictor`, predictions are the cost model's. */
void advice_rank(const struct request *request, const struct machine *machine,
                 const struct predictor *predictor, const struct timing *timings, int timing_count,
                 struct advice *advice);

/* By the cost model alone, and without what only a reader wants: the weighty features and the triangle's
 * speedup. */
void advice_rank_briefly(const struct request *request, const struct machine *machine, struct advice *advice);

/* The same among given variants, which the registry accepts. With `exact_threads`, each uses all the threads.
 * May leave advice->count at 0, if none fits the byte budget. */
void advice_rank_among(const struct request *request, const struct machine *machine,
                       const struct variant *variants, int count, bool exact_threads, struct advice *advice);

/* The advice's choice of this variant, or NULL. */
const struct choice *advice_find(const struct advice *advice, const struct variant *variant);

void advice_drop(struct advice *advice, int place);

/* One of its own choices. */
void advice_put_first(struct advice *advice, const struct choice *choice);

/* Finds the features that weighed most with the cost model. */
void advice_weigh(const struct request *request, const struct machine *machine, struct choice *choice);

/* Says why a choice is as fast as it is, in a sentence or two built from the matrix's own numbers. */
void advice_reason(const struct request *request, const struct choice *choice, char reason[REASON_BYTES]);

#endif
