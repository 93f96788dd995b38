#include "profiler/cluster/exchange/pairing.h"

#include "kernels/base/numbers.h"

enum side { SIDE_NEITHER, SIDE_NEAR, SIDE_FAR };

struct sides {
    const struct seat *seats;
    int ranks;
    enum link_level level;
};

static enum side side_of(const struct sides *sides, int rank)
{
    enum link_level apart = level_between(sides->seats[0], sides->seats[rank]);
    if (apart < sides->level || apart == LINK_WITHIN_SOCKET)
        return SIDE_NEAR;
    return apart == sides->level ? SIDE_FAR : SIDE_NEITHER;
}

static int count_before(const struct sides *sides, enum side side, int end)
{
    int count = 0;
    for (int rank = 0; rank < end; rank++)
        count += side_of(sides, rank) == side;
    return count;
}

static int member(const struct sides *sides, enum side side, int place)
{
    for (int rank = 0; rank < sides->ranks; rank++)
        if (side_of(sides, rank) == side && place-- == 0)
            return rank;
    return NO_PARTNER;
}

int pairing_limit(const struct seat *seats, int ranks, enum link_level level)
{
    struct sides sides = {seats, ranks, level};
    int near = (int)min64(count_before(&sides, SIDE_NEAR, ranks), LINK_RANKS_MAX);
    if (level == LINK_WITHIN_SOCKET)
        return near > 1 ? near : 0;
    return (int)min64(near, count_before(&sides, SIDE_FAR, ranks));
}

struct partners pairing_of(const struct seat *seats, int ranks, enum link_level level, int receivers,
                           int rank)
{
    struct sides sides = {seats, ranks, level};
    enum side side = side_of(&sides, rank);
    int place = count_before(&sides, side, rank);
    if (level == LINK_WITHIN_SOCKET && receivers == 1 && side == SIDE_NEAR && place < 2)
        return place == 0 ? (struct partners){member(&sides, side, 1), NO_PARTNER}
                          : (struct partners){NO_PARTNER, 0};
    if (side == SIDE_NEITHER || place >= receivers)
        return (struct partners){NO_PARTNER, NO_PARTNER};
    if (level == LINK_WITHIN_SOCKET)
        return (struct partners){member(&sides, side, (place + 1) % receivers),
                                 member(&sides, side, (place + receivers - 1) % receivers)};
    int partner = member(&sides, side == SIDE_NEAR ? SIDE_FAR : SIDE_NEAR, place);
    return (struct partners){partner, partner};
}

int pairing_next(int receivers, int limit)
{
    enum { EACH_UP_TO = 16 };
    if (receivers < EACH_UP_TO || receivers == limit)
        return receivers + 1;
    bool is_power_of_two = (receivers & (receivers - 1)) == 0;
    return (int)min64(limit, receivers + receivers / (is_power_of_two ? 2 : 3));
}
