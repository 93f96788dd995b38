#include "profiler/learn/papers/network.h"

#include "profiler/matrices/generate/random.h"

#include <math.h>
#include <string.h>

typedef float layer_values[NETWORK_WIDTH_MAX];

static int64_t layer_weight_count(const struct network *network, int layer)
{
    return (int64_t)(network->widths[layer] + 1) * network->widths[layer + 1];
}

int network_weight_count(const struct network *network)
{
    int64_t count = 0;
    for (int layer = 0; layer < NETWORK_LAYERS; layer++)
        count += layer_weight_count(network, layer);
    return (int)count;
}

static inline void add_scaled(float *restrict sum, float factor, const float *restrict terms, int count)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        sum[i] += factor * terms[i];
}

static inline float dot(const float *a, const float *b, int count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Units that stay are scaled up, so that prediction needs no scaling. */
static void rectify(float *units, int count, float dropout, uint64_t *seed)
{
    enum { ODDS = 1 << 16 };
    float scale = 1 / (1 - dropout);
    int dropping = (int)(dropout * ODDS);
    for (int i = 0; i < count; i++) {
        bool stays = dropping == 0 || random_below(seed, ODDS) >= dropping;
        units[i] = (stays & (units[i] > 0)) ? units[i] * scale : 0;
    }
}

static void softmax(float *scores, const bool *offered, int count)
{
    float highest = -INFINITY, sum = 0;
    for (int i = 0; i < count; i++)
        highest = offered[i] && scores[i] > highest ? scores[i] : highest;
    /* The floor keeps the logarithm finite, and gradients clear of subnormal numbers, which are slow. */
    for (int i = 0; i < count; i++)
        sum += scores[i] = offered[i] ? expf(fmaxf(scores[i] - highest, -30)) : 0;
    for (int i = 0; i < count; i++)
        scores[i] /= sum;
}

/* Most hidden units are zero, which is why weights are stored by the unit that they leave. */
static void forward(const struct network *network, const struct network_example *example, float dropout,
                    uint64_t *seed, layer_values units[NETWORK_LAYERS + 1])
{
    memcpy(units[0], example->inputs, sizeof units[0]);
    const float *weights = network->weights;
    for (int layer = 0; layer < NETWORK_LAYERS; layer++) {
        int64_t from = network->widths[layer];
        int to = network->widths[layer + 1];
        memcpy(units[layer + 1], weights + from * to, to * sizeof(float));
        for (int64_t i = 0; i < from; i++)
            if (units[layer][i] != 0)
                add_scaled(units[layer + 1], units[layer][i], weights + i * to, to);
        if (layer + 1 < NETWORK_LAYERS)
            rectify(units[layer + 1], to, dropout, seed);
        weights += layer_weight_count(network, layer);
    }
    softmax(units[NETWORK_LAYERS], example->offered, network->widths[NETWORK_LAYERS]);
}

void network_predict(const struct network *network, const struct network_example *example, float *chances)
{
    layer_values units[NETWORK_LAYERS + 1] = {0};
    uint64_t seed = 0;
    forward(network, example, 0, &seed, units);
    memcpy(chances, units[NETWORK_LAYERS], network->widths[NETWORK_LAYERS] * sizeof *chances);
}

float network_gradient(const struct network *network, const struct network_example *example, float dropout,
                       uint64_t *seed, float *gradient)
{
    /* Going back, each layer's units give way to the derivatives of the loss by their sums. */
    layer_values units[NETWORK_LAYERS + 1] = {0};
    forward(network, example, dropout, seed, units);
    float loss = -logf(units[NETWORK_LAYERS][example->label]), scale = 1 / (1 - dropout);
    units[NETWORK_LAYERS][example->label] -= 1;
    int64_t offset = network_weight_count(network);
    for (int layer = NETWORK_LAYERS - 1; layer >= 0; layer--) {
        int64_t from = network->widths[layer];
        int to = network->widths[layer + 1];
        const float *slopes = units[layer + 1];
        offset -= layer_weight_count(network, layer);
        add_scaled(gradient + offset + from * to, 1, slopes, to);
        for (int64_t i = 0; i < from; i++) {
            if (units[layer][i] == 0)
                continue;
            add_scaled(gradient + offset + i * to, units[layer][i], slopes, to);
            if (layer > 0)
                units[layer][i] = scale * dot(network->weights + offset + i * to, slopes, to);
        }
    }
    return loss;
}
