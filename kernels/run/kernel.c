#include "kernels/run/kernel.h"

#include "kernels/base/team_watch.h"
#include "kernels/catalog/family.h"

struct kernel *kernel_create(const struct csr *a, const struct variant *variant,
                             const struct problem *problem, struct budget *budget, struct error *error)
{
    if (!registry_accepts(variant, problem, error))
        return NULL;
    return variant->family->create(a, variant, problem, budget, error);
}

/* This is how kernels are timed and checked, so it uses the threads that they were made for even while those
 * are starved. A plan calls the method itself. */
bool kernel_apply(struct kernel *kernel, const void *operands)
{
    bool insisted = team_insist(true);
    bool applied = kernel->apply(kernel, operands);
    team_insist(insisted);
    return applied;
}

bool kernel_refill(struct kernel *kernel, const void *values)
{
    return kernel->refill(kernel, values);
}

void kernel_destroy(struct kernel *kernel)
{
    if (kernel)
        kernel->destroy(kernel);
}
