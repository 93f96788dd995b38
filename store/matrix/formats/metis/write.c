/* A METIS graph. It is undirected, has no loops, and its edge weights are positive 32-bit integers. */
#include "profiler/text/spelling.h"
#include "store/matrix/write/writers.h"

#include <inttypes.h>
#include <math.h>

#define CANNOT "a METIS graph cannot hold this matrix: "

/* Why the entry is no edge, or NULL. */
static const char *fault_of(const struct csr *a, int64_t row, int64_t entry)
{
    double weight = csr_value(a, entry);
    if (csr_col(a, entry) == row)
        return "is on the diagonal";
    if (!(weight >= 1 && weight <= INT32_MAX && weight == trunc(weight)))
        return "is not a whole number from 1 to 2147483647";
    return has_image(a, row, entry, MIRROR_SAME) ? NULL
                                                 : "has no equal across the diagonal, so it is not symmetric";
}

static bool check_graph(const struct csr *a, struct error *error)
{
    if (a->rows != a->cols)
        return FAIL(error, ERROR_INVALID, CANNOT "it is %" PRId64 " x %" PRId64 ", not square", a->rows,
                    a->cols);
    if (value_is_complex(a->value_type))
        return FAIL(error, ERROR_INVALID, CANNOT "it is complex");
    for (int64_t row = 0; row < a->rows; row++) {
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            const char *fault = fault_of(a, row, entry);
            if (!fault)
                continue;
            char value[REAL_TEXT_BYTES + 1];
            *put_real(value, csr_value(a, entry)) = '\0';
            return FAIL(error, ERROR_INVALID, CANNOT "the %s at (%" PRId64 ", %" PRId64 ") %s", value,
                        row + 1, csr_col(a, entry) + 1, fault);
        }
    }
    return true;
}

struct adjacency {
    const struct csr *a;
    bool weighted;
};

static char *put_edge(char *at, const void *context, int64_t row, int64_t entry)
{
    const struct adjacency *graph = context;
    if (entry > csr_start(graph->a, row))
        *at++ = ' ';
    at = put_count(at, (uint64_t)csr_col(graph->a, entry) + 1);
    if (!graph->weighted)
        return at;
    *at++ = ' ';
    return put_count(at, (uint64_t)csr_value(graph->a, entry));
}

/* The first line tells a graph such as a ring, with two numbers on every line, from a list of edges. */
bool metis_print(FILE *stream, const struct writing *writing, struct error *error)
{
    const struct csr *a = writing->a;
    if (!check_graph(a, error))
        return false;
    struct adjacency graph = {a, writing->general || (a->nnz > 0 && !is_pattern(a))};
    fprintf(stream, "%% METIS graph%s%s\n", *writing->comment ? ": " : "", writing->comment);
    fprintf(stream, "%" PRId64 " %" PRId64 "%s\n", a->rows, a->nnz / 2, graph.weighted ? " 001" : "");
    struct entry_blocks edges = {a, 2 * (COUNT_TEXT_BYTES + 1), put_edge, &graph, .line_per_row = true};
    return entries_print(stream, &edges, writing->threads, error);
}
