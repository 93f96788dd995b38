#include "profiler/cluster/exchange/steps.h"

bool has_small_separators(const struct csr *a)
{
    enum { REGION_SHARE = 16 };
    struct arena scratch = {0};
    int64_t region = a->rows / REGION_SHARE + 1, reached = 0, seed = a->rows / 2;
    int64_t *queue = arena_alloc(&scratch, a->rows, sizeof *queue);
    bool *seen = arena_alloc(&scratch, a->rows, sizeof *seen);
    for (int64_t taken = 0; queue && seen && taken < region; taken++) {
        for (; taken == reached; seed = (seed + 1) % a->rows)
            if (!seen[seed])
                seen[queue[reached++] = seed] = true;
        for (int64_t entry = csr_start(a, queue[taken]); entry < csr_start(a, queue[taken] + 1); entry++)
            if (!seen[csr_col(a, entry)])
                seen[queue[reached++] = csr_col(a, entry)] = true;
    }
    arena_release(&scratch);
    return reached - region < region;
}
