#include "kernels/base/sort.h"

#include <stdbool.h>
#include <string.h>

enum { INSERTION_UP_TO = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(struct keyed *pairs, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        struct keyed moving = pairs[i];
        int64_t place = i;
        for (; place > 0 && pairs[place - 1].key > moving.key; place--)
            pairs[place] = pairs[place - 1];
        pairs[place] = moving;
    }
}

static void sort_by_digit(const struct keyed *from, struct keyed *to, int64_t count, int shift)
{
    int64_t next[DIGITS + 1] = {0};
    for (int64_t i = 0; i < count; i++)
        next[(from[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        next[digit + 1] += next[digit];
    for (int64_t i = 0; i < count; i++)
        to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void sort_keyed(struct keyed *pairs, struct keyed *spare, int64_t count)
{
    if (count <= INSERTION_UP_TO) {
        sort_by_insertion(pairs, count);
        return;
    }
    uint32_t varying_bits = 0;
    bool sorted = true;
    for (int64_t i = 1; i < count; i++) {
        varying_bits |= pairs[i].key ^ pairs[0].key;
        sorted &= pairs[i - 1].key <= pairs[i].key;
    }
    struct keyed *from = pairs;
    for (int shift = 0; shift < 32 && !sorted; shift += DIGIT_BITS) {
        if ((varying_bits >> shift) % DIGITS == 0)
            continue;
        struct keyed *to = from == pairs ? spare : pairs;
        sort_by_digit(from, to, count, shift);
        from = to;
    }
    if (from != pairs)
        memcpy(pairs, from, count * sizeof *pairs);
}

void rank_keys(const int32_t *keys, int count, int32_t *ranks)
{
    typedef int32_t quad __attribute__((vector_size(4 * sizeof(int32_t))));
    for (int first = 0; first < count; first += RANK_SLACK) {
        quad low, high, below_low = {0}, below_high = {0};
        memcpy(&low, keys + first, sizeof low);
        memcpy(&high, keys + first + 4, sizeof high);
        for (int i = 0; i < count; i++) {
            below_low -= low > keys[i];
            below_high -= high > keys[i];
        }
        memcpy(ranks + first, &below_low, sizeof below_low);
        memcpy(ranks + first + 4, &below_high, sizeof below_high);
    }
    /* Equal keys share a rank, which leaves the sum short. */
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += ranks[i];
    if (sum == count * (count - 1) / 2)
        return;
    uint8_t taken[RANK_COUNT_MAX] = {0};
    for (int i = 0; i < count; i++)
        ranks[i] += taken[ranks[i]]++;
}
