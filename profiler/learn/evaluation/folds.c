/* Splits a dataset for cross-validation. */
#include "profiler/learn/evaluation/validation.h"

#include <string.h>

/* Union-find. */
static int root_of(int *parents, int i)
{
    while (parents[i] != i)
        i = parents[i] = parents[parents[i]];
    return i;
}

static bool are_kin(const struct sample *a, const struct sample *b)
{
    return (a->request.fingerprint != 0 && a->request.fingerprint == b->request.fingerprint) ||
           strcmp(a->family, b->family) == 0;
}

static void find_families(const struct dataset *dataset, int *parents, int *sizes)
{
    for (int i = 0; i < dataset->count; i++) {
        parents[i] = i;
        for (int j = 0; j < i; j++)
            if (are_kin(&dataset->samples[i], &dataset->samples[j]))
                parents[root_of(parents, i)] = root_of(parents, j);
    }
    for (int i = 0; i < dataset->count; i++)
        sizes[root_of(parents, i)]++;
}

static int place_of_extreme(const int *values, int count, int sign)
{
    int place = 0;
    for (int i = 1; i < count; i++)
        if (sign * values[i] > sign * values[place])
            place = i;
    return place;
}

bool folds_split(struct folds *folds, const struct dataset *dataset, int wanted, struct arena *arena)
{
    int count = dataset->count;
    int *parents = arena_alloc(arena, count, sizeof(int)), *sizes = arena_alloc(arena, count, sizeof(int));
    *folds = (struct folds){.of_samples = arena_alloc(arena, count, sizeof(int))};
    if (!parents || !sizes || !folds->of_samples)
        return false;
    find_families(dataset, parents, sizes);
    /* The largest family that is left goes to the smallest fold. */
    int fold_sizes[FOLDS_MAX] = {0};
    for (int placed = 0; placed < count; folds->families++) {
        int root = place_of_extreme(sizes, count, 1), fold = place_of_extreme(fold_sizes, wanted, -1);
        folds->of_samples[root] = fold;
        fold_sizes[fold] += sizes[root];
        placed += sizes[root];
        sizes[root] = 0;
    }
    for (int i = 0; i < count; i++)
        folds->of_samples[i] = folds->of_samples[root_of(parents, i)];
    folds->count = folds->families < wanted ? folds->families : wanted;
    return true;
}
