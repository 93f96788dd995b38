#include "tests/train/planted.h"

#include "profiler/core/features/features.h"
#include "profiler/matrices/generate/corpus.h"

#include <stdio.h>
#include <stdlib.h>

static struct sample plant(int index, planted_rule *rule)
{
    struct sample sample = {
        .request = {.share = {.threads = 1, .ranks = 1, .isas = isa_detect()}, .calls = CALLS_MAX},
        .timings = calloc(CANDIDATES_MAX, sizeof *sample.timings),
        .trials_choice = -1};
    struct request *request = &sample.request;
    machine_assume(&sample.machine);
    struct corpus_matrix matrix;
    assert_true(corpus_generate(&matrix, 1, index, 4000 + 100 * index, NULL));
    assert_true(
        features_extract(&matrix.a, 1, DEFAULT_CALLS, NULL, &request->traits, &request->fingerprint, NULL));
    snprintf(sample.family, sizeof sample.family, "%s", matrix.family);
    generated_free(&matrix.a);

    struct problem problem = request_problem(request, 1);
    struct variant candidates[CANDIDATES_MAX];
    sample.count = registry_candidates(&problem, candidates);
    for (int i = 0; i < sample.count; i++) {
        struct forecast forecast = forecast_estimate(request, &sample.machine, &candidates[i], 1);
        sample.timings[i] = (struct timing){candidates[i], variant_revision(&candidates[i]), 1,
                                            forecast.seconds * rule(&request->traits, &candidates[i]),
                                            .setup_seconds = 3 * forecast.setup_seconds + 20e-6};
    }
    return sample;
}

struct dataset planted_dataset(int first_index, int count, planted_rule *rule)
{
    struct dataset dataset = {0};
    for (int i = 0; i < count; i++) {
        struct sample sample = plant(first_index + i, rule);
        assert_true(dataset_add(&dataset, &sample, NULL));
    }
    return dataset;
}
