/* Prints a long run of items in blocks. */
#include "store/matrix/write/writers.h"

#include "kernels/base/numbers.h"
#include "kernels/base/team.h"

#include <stdlib.h>

/* More threads than this would only wait their turn at the stream. */
enum { BLOCK_BYTES = 1 << 20, USEFUL_THREADS = 16 };

bool blocks_print(FILE *stream, const struct blocks *blocks, int threads, struct error *error)
{
    int64_t block_items = BLOCK_BYTES / (int64_t)blocks->item_bytes;
    int64_t count = divide_up(blocks->items, block_items);
    int team = team_size((int)max64(1, min64(count, min64(threads, USEFUL_THREADS))));
    char *buffers = malloc((size_t)team * BLOCK_BYTES);
    if (!buffers)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    atomic_int buffers_taken = 0;
    atomic_bool failed = false;
#pragma omp parallel num_threads(team) if (team > 1)
    {
        char *buffer = buffers + (size_t)buffers_taken++ * BLOCK_BYTES;
#pragma omp for ordered schedule(dynamic)
        for (int64_t block = 0; block < count; block++) {
            int64_t first = block * block_items, end = min64(first + block_items, blocks->items);
            size_t bytes = failed ? 0 : (size_t)(blocks->put(buffer, blocks->context, first, end) - buffer);
#pragma omp ordered
            if (!failed && fwrite(buffer, 1, bytes, stream) != bytes)
                failed = true;
        }
    }
    free(buffers);
    return !failed || FAIL(error, ERROR_SYSTEM, "the output failed");
}

/* The items are the entries and the ends of the rows, in order. So this row ends with this item. */
static int64_t last_item(const struct csr *a, int64_t row)
{
    return csr_start(a, row + 1) + row;
}

static char *put_entries(char *at, const void *context, int64_t first, int64_t end)
{
    const struct entry_blocks *entries = context;
    int64_t row = 0;
    for (int64_t high = entries->a->rows; row < high;) {
        int64_t middle = row + (high - row) / 2;
        if (last_item(entries->a, middle) < first)
            row = middle + 1;
        else
            high = middle;
    }
    for (int64_t item = first; item < end; row++, item++) {
        for (int64_t stop = min64(last_item(entries->a, row), end); item < stop; item++)
            at = entries->put(at, entries->context, row, item - row);
        if (entries->line_per_row && item < end)
            *at++ = '\n';
    }
    return at;
}

bool entries_print(FILE *stream, const struct entry_blocks *entries, int threads, struct error *error)
{
    struct blocks blocks = {entries->a->rows + entries->a->nnz, entries->entry_bytes, put_entries, entries};
    return blocks_print(stream, &blocks, threads, error);
}
