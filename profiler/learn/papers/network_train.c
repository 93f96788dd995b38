#include "profiler/learn/papers/network.h"
#include "profiler/matrices/generate/random.h"

#include <math.h>
#include <string.h>

enum { BATCH_EXAMPLES = 32, ONE_ASIDE_IN = 8, FEWEST_TO_SET_ASIDE = 64 };

/* Kingma and Ba's defaults. */
static const float mean_memory = 0.9F, square_memory = 0.999F, epsilon = 1e-8F;

struct training {
    struct network *network;
    const struct network_example *examples;
    const struct network_schedule *schedule;
    int weight_count, steps;
    float *gradient, *means, *squares;
    int *order;
    uint64_t seed;
};

/* He's uniform range, which keeps the variance from layer to layer. */
static void draw_weights(struct training *training)
{
    enum { STEPS = 1 << 20 };
    const int *widths = training->network->widths;
    float *weight = training->network->weights;
    for (int layer = 0; layer < NETWORK_LAYERS; layer++) {
        float range = sqrtf(6.0F / (float)widths[layer]);
        for (int i = 0; i < widths[layer] * widths[layer + 1]; i++)
            *weight++ = range * (2 * (float)random_below(&training->seed, STEPS) / STEPS - 1);
        weight += widths[layer + 1];
    }
}

/* What belongs to a dead unit decays for ever, and would become subnormal and slow. */
static inline float flush(float value, float least)
{
    return fabsf(value) < least ? 0 : value;
}

static void take_step(struct training *training, int examples)
{
    training->steps++;
    float rate = training->schedule->rate * sqrtf(1 - powf(square_memory, (float)training->steps)) /
                 (1 - powf(mean_memory, (float)training->steps));
    float *weights = training->network->weights, share = 1 / (float)examples;
    for (int i = 0; i < training->weight_count; i++) {
        float slope = flush(share * training->gradient[i] + training->schedule->decay * weights[i], 1e-12F);
        float mean = flush(mean_memory * training->means[i] + (1 - mean_memory) * slope, 1e-15F);
        float square =
            flush(square_memory * training->squares[i] + (1 - square_memory) * slope * slope, 1e-30F);
        weights[i] -= rate * mean / (sqrtf(square) + epsilon);
        training->means[i] = mean;
        training->squares[i] = square;
        training->gradient[i] = 0;
    }
}

static void run_epoch(struct training *training, int count)
{
    for (int i = 0; i < count; i++) {
        network_gradient(training->network,
                         &training->examples[random_deal(&training->seed, training->order, i, count)],
                         training->schedule->dropout, &training->seed, training->gradient);
        if ((i + 1) % BATCH_EXAMPLES == 0 || i + 1 == count)
            take_step(training, i % BATCH_EXAMPLES + 1);
    }
}

static float loss_on(const struct training *training, int first, int end)
{
    float loss = 0, chances[NETWORK_WIDTH_MAX];
    for (int i = first; i < end; i++) {
        const struct network_example *example = &training->examples[training->order[i]];
        network_predict(training->network, example, chances);
        loss -= logf(chances[example->label]);
    }
    return loss;
}

/* With too few examples to set any aside, progress is judged on all of them. */
static void run_epochs(struct training *training, int count, float *best_weights)
{
    size_t bytes = training->weight_count * sizeof(float);
    int taught = count < FEWEST_TO_SET_ASIDE ? count : count - count / ONE_ASIDE_IN;
    float least_loss = INFINITY;
    for (int epoch = 0, idle = 0; epoch < training->schedule->epochs && idle < training->schedule->patience;
         epoch++, idle++) {
        run_epoch(training, taught);
        float loss = loss_on(training, taught < count ? taught : 0, count);
        if (loss < least_loss) {
            least_loss = loss;
            idle = -1;
            memcpy(best_weights, training->network->weights, bytes);
        }
    }
    memcpy(training->network->weights, best_weights, bytes);
}

bool network_train(struct network *network, const struct network_example *examples, int count,
                   const struct network_schedule *schedule, struct arena *arena)
{
    int weight_count = network_weight_count(network);
    struct training training = {.network = network,
                                .examples = examples,
                                .schedule = schedule,
                                .weight_count = weight_count,
                                .gradient = arena_alloc(arena, weight_count, sizeof(float)),
                                .means = arena_alloc(arena, weight_count, sizeof(float)),
                                .squares = arena_alloc(arena, weight_count, sizeof(float)),
                                .order = arena_alloc(arena, count, sizeof(int)),
                                .seed = 1};
    float *best_weights = arena_alloc(arena, weight_count, sizeof(float));
    network->weights = arena_alloc(arena, weight_count, sizeof(float));
    if (!training.gradient || !training.means || !training.squares || !training.order || !best_weights ||
        !network->weights)
        return false;
    for (int i = 0; i < count; i++)
        training.order[i] = i;
    for (int i = 0; i < count; i++)
        random_deal(&training.seed, training.order, i, count);
    draw_weights(&training);
    run_epochs(&training, count, best_weights);
    return true;
}
