/* Every piece of code in the registry. */
#ifndef SPMV_TESTS_SUPPORT_WALK_H
#define SPMV_TESTS_SUPPORT_WALK_H

#include "kernels/catalog/registry.h"

/* Calls `visit` with the candidates and with every accepted combination of the settings that
 * select code, taking the independent settings in rotation. */
void registry_walk(const struct problem *problem, void (*visit)(void *context, const struct variant *variant),
                   void *context);

#endif
