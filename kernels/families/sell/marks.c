#include "kernels/families/sell/marks.h"

#include "kernels/base/numbers.h"

enum { BLOCK_ENTRIES = 256 };

/* Of bytes that are 0 or 1, and zero from `count` to the next multiple of eight. */
static void pack(const uint8_t *bytes, int64_t count, uint8_t *bits)
{
    for (int64_t i = 0; i < count; i += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + i, sizeof word);
        bits[i / 8] = (uint8_t)(le64toh(word) * UINT64_C(0x0102040810204080) >> 56);
    }
}

void mark_links(const struct csr *a, int64_t first, int64_t end, uint8_t *bits)
{
    end = min64(divide_up(end, 8) * 8, a->nnz - 1);
    for (int64_t entry = first / 8 * 8; entry < end; entry += BLOCK_ENTRIES) {
        uint8_t links[BLOCK_ENTRIES] = {0};
        int64_t count = min64(BLOCK_ENTRIES, end - entry);
        if (a->wide_col) {
            for (int64_t i = 0; i < count; i++)
                links[i] = csr_col(a, entry + i + 1) == csr_col(a, entry + i) + 1 &&
                           csr_col(a, entry + i + 1) < a->cols - 1;
        } else {
            const int32_t *cols = (const int32_t *)a->col_idx + entry;
            const int32_t last = (int32_t)min64(a->cols - 1 + a->base, INT32_MAX);
#pragma omp simd
            for (int64_t i = 0; i < count; i++)
                links[i] = (cols[i + 1] - 1 == cols[i]) & (cols[i + 1] != last);
        }
        pack(links, count, bits + entry / 8);
    }
}

void mark_flags(const uint8_t *flags, bool wanted, int64_t first, int64_t end, uint8_t *bits)
{
    for (int64_t entry = first / 8 * 8; entry < end; entry += BLOCK_ENTRIES) {
        uint8_t matches[BLOCK_ENTRIES] = {0};
        int64_t skipped = max64(0, first - entry), count = min64(BLOCK_ENTRIES, end - entry);
#pragma omp simd
        for (int64_t i = skipped; i < count; i++)
            matches[i] = (flags[entry + i] != 0) == wanted;
        uint8_t earlier = bits[entry / 8] & ((1U << skipped) - 1);
        pack(matches, count, bits + entry / 8);
        bits[entry / 8] |= earlier;
    }
}
