/* Matrix Market, in coordinates and by row. */
#include "profiler/text/spelling.h"
#include "store/matrix/write/writers.h"

#include <inttypes.h>

struct listing {
    const struct csr *a;
    bool only_lower;
    int parts; /* of a value: 0, 1 or 2 */
};

static char *put_entry(char *at, const void *context, int64_t row, int64_t entry)
{
    const struct listing *listing = context;
    int64_t col = csr_col(listing->a, entry);
    if (listing->only_lower && col > row)
        return at;
    at = put_count(at, (uint64_t)row + 1);
    *at++ = ' ';
    at = put_count(at, (uint64_t)col + 1);
    for (int part = 0; part < listing->parts; part++) {
        *at++ = ' ';
        at = put_real(at, value_part(listing->a, entry * listing->parts + part));
    }
    *at++ = '\n';
    return at;
}

bool market_print(FILE *stream, const struct writing *writing, struct error *error)
{
    static const char *const fields[] = {"pattern", "real", "complex"};
    static const char *const symmetries[] = {[MIRROR_NONE] = "general",
                                             [MIRROR_SAME] = "symmetric",
                                             [MIRROR_NEGATIVE] = "skew-symmetric",
                                             [MIRROR_CONJUGATE] = "hermitian"};
    const struct csr *a = writing->a;
    int64_t listed = a->nnz;
    enum mirroring mirror = writing->general ? MIRROR_NONE : find_mirror(a, writing->threads, &listed);
    int parts = !writing->general && is_pattern(a) ? 0 : parts_of(value_is_complex(a->value_type));

    fprintf(stream, "%%%%MatrixMarket matrix coordinate %s %s\n", fields[parts], symmetries[mirror]);
    if (*writing->comment)
        fprintf(stream, "%% %s\n", writing->comment);
    fprintf(stream, "%" PRId64 " %" PRId64 " %" PRId64 "\n", a->rows, a->cols, listed);
    struct listing listing = {a, mirror != MIRROR_NONE, parts};
    struct entry_blocks entries = {.a = a,
                                   .entry_bytes = 2 * (COUNT_TEXT_BYTES + 1) + 2 * (REAL_TEXT_BYTES + 1),
                                   .put = put_entry,
                                   .context = &listing};
    return entries_print(stream, &entries, writing->threads, error);
}
