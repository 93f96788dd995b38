#include "profiler/matrices/reorder/outside.h"

#include <stddef.h>

const struct outside_library metis_library = {"METIS", NULL};
