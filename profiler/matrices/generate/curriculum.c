#include "profiler/matrices/generate/curriculum.h"

#include "profiler/matrices/generate/families.h"
#include "profiler/matrices/generate/generate.h"
#include "profiler/matrices/generate/random.h"

/* Boundaries and entries that coincide make a size hard to foresee, so one that is far off is aimed again. */
enum { ATTEMPTS = 4, FEWEST_ENTRIES = 1000 };
#define TOLERANCE 1.3

static void draw_values(struct draft *draft, const struct matrix_family *topic)
{
    int class = draft_choice(draft, topic->odds, COUNT_OF(topic->odds));
    draft->of[P_VALUES] = class;
    draft->of[P_SYMMETRY] = random_chance(&draft->stream, topic->symmetric) && class != VALUES_STOCHASTIC
                                ? SYMMETRY_VALUES
                                : SYMMETRY_NATURAL;
    if (class == VALUES_FEW || class == VALUES_COUNTS)
        draft->of[P_DISTINCT] = round(draft_scale(draft, 3, 250));
    if (class == VALUES_THOUSANDS)
        draft->of[P_DISTINCT] = round(draft_scale(draft, 300, 60000));
}

static bool attempt(struct lesson *lesson, uint64_t seed, int64_t index, double entries, struct error *error)
{
    const struct matrix_family *topic = &matrix_families[index % topic_count];
    struct recipe recipe;
    struct draft draft = {random_stream(scramble(seed), index), entries, index / topic_count, recipe.of};
    if (!recipe_start(&recipe, topic->kind, random_bits(&draft.stream), error))
        return false;
    draw_values(&draft, topic);
    topic->draw(&draft);
    lesson->family = topic->family;
    recipe_describe(&recipe, lesson->name, sizeof lesson->name);
    return generate_matrix(&lesson->a, &recipe, error);
}

bool lesson_generate(struct lesson *lesson, uint64_t seed, int64_t index, int64_t nnz, struct error *error)
{
    *lesson = (struct lesson){0};
    if (index < 0)
        return FAIL(error, ERROR_INVALID, "lessons are numbered from 0");
    double wanted = (double)max64(nnz, FEWEST_ENTRIES), aim = wanted;
    for (int tries = 1; attempt(lesson, seed, index, aim, error); tries++) {
        double ratio = (double)lesson->a.nnz / wanted;
        if (tries == ATTEMPTS || (ratio < TOLERANCE && ratio > 1 / TOLERANCE))
            return true;
        aim /= fmin(4, fmax(0.25, ratio));
        generated_free(&lesson->a);
    }
    return false;
}

void lesson_free(struct lesson *lesson)
{
    generated_free(&lesson->a);
}
