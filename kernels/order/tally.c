#include "kernels/order/tally.h"

enum { ENTRIES_AHEAD = 64 };

static int band_count(const struct csr *a, int team)
{
    int bands = team < TALLY_BANDS_MAX ? team : TALLY_BANDS_MAX;
    while (bands > 1 && bands * a->cols * 2 > a->nnz)
        bands--;
    return bands;
}

bool tally_columns(struct tally *tally, const struct csr *a, int team, struct arena *arena)
{
    *tally = (struct tally){.bands = band_count(a, team)};
    for (int band = 0; band < tally->bands; band++) {
        tally->first_row[band] = csr_split(a, band, tally->bands, 1);
        tally->counts[band] = arena_alloc(arena, a->cols, sizeof(int64_t));
        if (!tally->counts[band])
            return false;
    }
    tally->first_row[tally->bands] = a->rows;

#pragma omp parallel for num_threads(team)
    for (int band = 0; band < tally->bands; band++) {
        int64_t *counts = tally->counts[band];
        int64_t end = csr_start(a, tally->first_row[band + 1]);
        for (int64_t entry = csr_start(a, tally->first_row[band]); entry < end; entry++) {
            if (entry + ENTRIES_AHEAD < end)
                __builtin_prefetch(&counts[csr_col(a, entry + ENTRIES_AHEAD)]);
            counts[csr_col(a, entry)]++;
        }
    }
    return true;
}
