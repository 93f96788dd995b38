/* tile is for matrices whose rows read x all over. It takes a *band* of rows whose sums fit in cache, and
 * visits its entries in the order of their columns. x is then swept forwards, which prefetches well, and the
 * scattered accesses fall on the sums instead. A band's entries within a *panel* of 65536 columns are a tile;
 * both of an entry's coordinates in its tile take 16 bits.
 *
 * `binned` is propagation blocking (Beamer, Asanovic and Patterson, IPDPS 2017), for an x so large that even
 * one sweep per band is too much. A first phase goes panel by panel and writes each product to its entry's
 * place; a second goes band by band and adds them up. */
#ifndef SPMV_KERNELS_FAMILIES_TILE_TILE_H
#define SPMV_KERNELS_FAMILIES_TILE_TILE_H

#include "kernels/catalog/family.h"

enum { TILE_ROWS /* the most in a band */, TILE_BINNED };

enum { PANEL_BITS = 16 };

/* How far ahead x is prefetched. The array of columns is this much longer than the entries. */
enum { TILE_ENTRIES_AHEAD = 256 };

struct tiles {
    int64_t bands, panels;
    int64_t *first_rows;  /* of each band, and then the end */
    int64_t *tile_starts; /* [band][panel], and then the end */
    uint16_t *rows;
    uint16_t *cols;
    struct values values;
    void *products; /* if binned */
    void *sums;     /* `sums_per_member` for each thread */
    int64_t sums_per_member;
};

DECLARE_TASK(tile_task); /* a band */
DECLARE_TASK(tile_bin);  /* a panel */

bool tile_convert(struct conversion *conversion);

#endif
