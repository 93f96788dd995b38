#include "profiler/learn/selector.h"

#include <math.h>

static void compare_kinds(struct training_set *training, int row, struct forecast *forecasts)
{
    const struct sample *sample = &training->dataset.samples[row];
    double baseline_seconds = sample_baseline_seconds(sample, false);
    int representatives[KINDS_MAX];
    sample_forecasts(sample, forecasts);
    kinds_represent(&training->kinds, forecasts, sample->count, representatives);
    float *ratios = training->ratios[row];
    for (int kind = 0; kind < KINDS_MAX; kind++) {
        int timing = representatives[kind];
        ratios[kind] = timing < 0 ? NAN : (float)(sample->timings[timing].seconds / baseline_seconds);
        /* The first kind is the baseline's, which every sample has. */
        if (ratios[kind] < ratios[training->best_kinds[row]])
            training->best_kinds[row] = kind;
    }
}

bool training_set_prepare(struct training_set *training, const struct dataset *dataset, const bool *held_out,
                          struct arena *arena)
{
    *training =
        (struct training_set){.dataset.samples = arena_alloc(arena, dataset->count, sizeof(struct sample)),
                              .ratios = arena_alloc(arena, dataset->count, sizeof *training->ratios),
                              .best_kinds = arena_alloc(arena, dataset->count, sizeof(int)),
                              .effort = 1};
    if (!training->dataset.samples || !training->ratios || !training->best_kinds)
        return false;
    int most_timings = 0;
    for (int i = 0; i < dataset->count; i++) {
        const struct sample *sample = &dataset->samples[i];
        if (held_out && held_out[i])
            continue;
        training->dataset.samples[training->dataset.count++] = *sample;
        most_timings = sample->count > most_timings ? sample->count : most_timings;
        for (int timing = 0; timing < sample->count; timing++)
            kinds_include(&training->kinds, &sample->timings[timing].variant);
    }
    struct forecast *forecasts = arena_alloc(arena, most_timings, sizeof *forecasts);
    for (int row = 0; row < training->dataset.count && forecasts; row++)
        compare_kinds(training, row, forecasts);
    return forecasts != NULL;
}
