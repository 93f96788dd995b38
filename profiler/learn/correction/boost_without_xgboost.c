#include "profiler/learn/correction/boost.h"

bool ensemble_grow(struct ensemble *ensemble, const struct boosting *boosting, struct arena *arena,
                   struct error *error)
{
    (void)ensemble, (void)boosting, (void)arena;
    return FAIL(error, ERROR_NOT_APPLICABLE,
                "this build has no XGBoost; install it and build again to fit a correction");
}
