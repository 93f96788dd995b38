#include "kernels/run/kernel.h"

#include "kernels/catalog/family.h"

struct kernel *kernel_create(const struct csr *a, const struct variant *variant,
                             const struct problem *problem, struct budget *budget, struct error *error)
{
    if (!registry_accepts(variant, problem, error))
        return NULL;
    return variant->family->create(a, variant, problem, budget, error);
}

bool kernel_apply(struct kernel *kernel, const void *operands)
{
    return kernel->apply(kernel, operands);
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
