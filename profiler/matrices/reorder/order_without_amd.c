#include "profiler/matrices/reorder/outside.h"

#include <stddef.h>

const struct outside_library amd_library = {"SuiteSparse AMD", NULL};
