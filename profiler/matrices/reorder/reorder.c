#include "profiler/matrices/reorder/reorder.h"

#include "kernels/base/copy.h"
#include "kernels/order/ordering.h"
#include "profiler/core/measure/timing.h"
#include "profiler/matrices/reorder/outside.h"

#include <inttypes.h>

const char *const reorder_method_names[REORDER_METHOD_COUNT + 1] = {"none",   "rcm", "degree", "gray",
                                                                    "rabbit", "amd", "metis",  NULL};

static const struct {
    const char *summary;
    enum ordering ordering;
    const struct outside_library *library; /* in place of `ordering` */
} methods[REORDER_METHOD_COUNT] = {
    [REORDER_NONE] = {"the matrix as it is", .ordering = ORDER_NONE},
    [REORDER_RCM] = {"reverse Cuthill-McKee: a narrow band", .ordering = ORDER_RCM},
    [REORDER_DEGREE] = {"the columns with the most entries first", .ordering = ORDER_DEGREE},
    [REORDER_GRAY] = {"rows alone, by length and by the Gray code of their pattern", .ordering = ORDER_GRAY},
    [REORDER_RABBIT] = {"Rabbit Order: communities, and those within them, together",
                        .ordering = ORDER_RABBIT},
    [REORDER_AMD] = {"approximate minimum degree, from SuiteSparse", .library = &amd_library},
    [REORDER_METIS] = {"nested dissection, from METIS", .library = &metis_library},
};

const char *reorder_method_summary(enum reorder_method method)
{
    return methods[method].summary;
}

bool reorder_method_is_built(enum reorder_method method, struct error *error)
{
    const struct outside_library *library = methods[method].library;
    return !library || library->order ||
           FAIL(error, ERROR_NOT_APPLICABLE,
                "there is no %s ordering in this build; install the development files of %s and build again",
                reorder_method_names[method], library->name);
}

static bool moves_columns(enum reorder_method method)
{
    return methods[method].library || ordering_moves_columns(methods[method].ordering);
}

static bool shape_suits(enum reorder_method method, const struct csr *a, struct error *error)
{
    if (a->rows > INT32_MAX || a->cols > INT32_MAX)
        return FAIL(error, ERROR_NOT_APPLICABLE, "an ordering takes at most %d rows and columns", INT32_MAX);
    return a->rows == a->cols || !moves_columns(method) ||
           FAIL(error, ERROR_NOT_APPLICABLE,
                "%s moves rows and columns alike, so it needs a square matrix, not %" PRId64 " x %" PRId64
                "; gray moves rows alone and takes any shape",
                reorder_method_names[method], a->rows, a->cols);
}

static bool invert(struct reordering *reordering, struct error *error)
{
    int32_t *new_col = arena_alloc(&reordering->memory, reordering->rows, sizeof *new_col);
    if (!new_col)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    for (int32_t row = 0; row < reordering->rows; row++)
        new_col[reordering->order[row]] = row;
    reordering->new_col = new_col;
    return true;
}

bool reorder_compute(struct reordering *reordering, enum reorder_method method, const struct csr *a,
                     int threads, struct error *error)
{
    *reordering = (struct reordering){.method = method, .rows = a->rows};
    if (!reorder_method_is_built(method, error) || !shape_suits(method, a, error))
        return false;
    int32_t *order = arena_alloc(&reordering->memory, a->rows, sizeof *order);
    if (!order)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    const struct outside_library *library = methods[method].library;
    double start = clock_seconds();
    if (!(library ? outside_order(library, a, threads, order, error)
                  : ordering_compute(methods[method].ordering, a, threads, NULL, order, error)))
        return false;
    reordering->seconds = clock_seconds() - start;
    reordering->order = order;
    return !moves_columns(method) || invert(reordering, error);
}

void reorder_free(struct reordering *reordering)
{
    arena_release(&reordering->memory);
    reordering->order = reordering->new_col = NULL;
}

/* So that the copy moves the same bytes as the original would. */
static bool narrow_row_pointers(struct csr *copy, struct arena *arena)
{
    int32_t *row_ptr = arena_alloc(arena, copy->rows + 1, sizeof *row_ptr);
    if (!row_ptr)
        return false;
    for (int64_t row = 0; row <= copy->rows; row++)
        row_ptr[row] = (int32_t)csr_start(copy, row);
    copy->row_ptr = row_ptr;
    copy->wide_ptr = false;
    return true;
}

bool reorder_apply(const struct reordering *reordering, const struct csr *a, int threads, struct arena *arena,
                   struct csr *reordered, struct error *error)
{
    struct rearrangement how = {.row_order = reordering->order, .new_col = reordering->new_col, .sort = true};
    return (csr_copy(a, &how, threads, arena, reordered) &&
            (a->wide_ptr || narrow_row_pointers(reordered, arena))) ||
           FAIL(error, ERROR_NO_MEMORY, "out of memory for the reordered matrix");
}

bool reorder_measure(const struct reordering *reordering, const struct csr *a, int threads,
                     struct reorder_effect *effect, struct error *error)
{
    struct csr pattern = *a, reordered;
    pattern.values = NULL;
    struct arena scratch = {0};
    bool ok = features_of_order(&pattern, threads, &effect->before, error) &&
              reorder_apply(reordering, &pattern, threads, &scratch, &reordered, error) &&
              features_of_order(&reordered, threads, &effect->after, error);
    arena_release(&scratch);
    return ok;
}
