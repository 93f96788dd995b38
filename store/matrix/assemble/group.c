/* Groups triplets by row: a counting sort in which each thread takes a stretch of the file, so that a row
 * keeps the file's order whatever the team. */
#include "store/matrix/assemble/assemble.h"

#include "kernels/base/team.h"

#include <stdlib.h>

/* How many entries ahead their destinations are fetched. */
enum { LOOKAHEAD = 16 };

struct grouping {
    struct triplets triplets;
    struct draft draft;
    int parts;
    /* For each part and row, a count and later the next place. The last part's are row_ptr[1...], which
     * placing its entries advances to the rows' ends. */
    void *cursors[SOURCE_THREADS_MAX];
    atomic_int_least64_t mirrored;
};

static int64_t part_start(const struct grouping *grouping, int64_t part)
{
    return share_start(grouping->triplets.count, part, grouping->parts);
}

/* Adds to cursors[row], and returns what it held. */
static inline int64_t bump(void *cursors, bool wide, int64_t row, int64_t amount)
{
    int64_t before = index_get(cursors, wide, row);
    index_set(cursors, wide, row, before + amount);
    return before;
}

static bool count_mirrored(void *context, int64_t part)
{
    struct grouping *grouping = context;
    const struct triplets from = grouping->triplets;
    int64_t mirrored = 0;
    for (int64_t entry = part_start(grouping, part), end = part_start(grouping, part + 1); entry < end;
         entry++)
        mirrored += index_get(from.row_idx, from.wide, entry) != index_get(from.col_idx, from.wide, entry);
    grouping->mirrored += mirrored;
    return true;
}

static bool count_part(void *context, int64_t part)
{
    const struct grouping *grouping = context;
    const struct triplets from = grouping->triplets;
    void *counts = grouping->cursors[part];
    bool wide = grouping->draft.wide;
    for (int64_t entry = part_start(grouping, part), end = part_start(grouping, part + 1); entry < end;
         entry++) {
        int64_t row = index_get(from.row_idx, from.wide, entry);
        bump(counts, wide, row, 1);
        if (from.mirror != MIRROR_NONE) {
            int64_t col = index_get(from.col_idx, from.wide, entry);
            bump(counts, wide, col, col != row);
        }
    }
    return true;
}

static void counts_to_places(const struct grouping *grouping)
{
    int64_t place = 0;
    for (int64_t row = 0; row < grouping->draft.rows; row++)
        for (int part = 0; part < grouping->parts; part++) {
            int64_t count = index_get(grouping->cursors[part], grouping->draft.wide, row);
            index_set(grouping->cursors[part], grouping->draft.wide, row, place);
            place += count;
        }
}

/* Inlined twice, so that the usual case has constant widths. */
__attribute__((always_inline)) static inline void
place_entries(const struct grouping *grouping, int64_t part, bool wide_from, bool wide, enum value_type type)
{
    const struct triplets from = grouping->triplets;
    const struct draft to = grouping->draft;
    char *cursors = grouping->cursors[part];
    for (int64_t entry = part_start(grouping, part), end = part_start(grouping, part + 1); entry < end;
         entry++) {
        if (entry + LOOKAHEAD + LOOKAHEAD < end) {
            int64_t later_row = index_get(from.row_idx, wide_from, entry + LOOKAHEAD + LOOKAHEAD);
            int64_t soon = index_get(cursors, wide, index_get(from.row_idx, wide_from, entry + LOOKAHEAD));
            __builtin_prefetch(cursors + later_row * index_bytes(wide));
            __builtin_prefetch((char *)to.col_idx + soon * index_bytes(wide));
            __builtin_prefetch((char *)to.values + soon * value_bytes(type));
        }
        int64_t row = index_get(from.row_idx, wide_from, entry),
                col = index_get(from.col_idx, wide_from, entry);
        int64_t place = bump(cursors, wide, row, 1);
        index_set(to.col_idx, wide, place, col);
        value_copy(to.values, place, from.values, entry, type);
        if (from.mirror != MIRROR_NONE && row != col) {
            place = bump(cursors, wide, col, 1);
            index_set(to.col_idx, wide, place, row);
            value_set_complex(to.values, type, place,
                              mirror_image(from.mirror, value_get_complex(from.values, type, entry)));
        }
    }
}

static bool place_part(void *context, int64_t part)
{
    const struct grouping *grouping = context;
    if (!grouping->draft.wide && grouping->draft.type == VALUE_F64)
        place_entries(grouping, part, false, false, VALUE_F64);
    else
        place_entries(grouping, part, grouping->triplets.wide, grouping->draft.wide, grouping->draft.type);
    return true;
}

/* A part needs a cursor for each row, so there are only as many as cost about a byte an entry. Returns the
 * memory that holds them, if any. */
static void *share_out_cursors(struct grouping *grouping)
{
    const struct draft *draft = &grouping->draft;
    int64_t per_row = grouping->triplets.count / (draft->rows + 1), most = per_row ? 2 + per_row / 4 : 1;
    if (grouping->parts > most)
        grouping->parts = (int)most;
    size_t part_bytes = (size_t)draft->rows * index_bytes(draft->wide);
    char *memory = grouping->parts > 1 ? array_of_zeros(grouping->parts - 1, part_bytes) : NULL;
    if (!memory)
        grouping->parts = 1;
    for (int part = 0; part < grouping->parts - 1; part++)
        grouping->cursors[part] = memory + part * part_bytes;
    grouping->cursors[grouping->parts - 1] = (char *)draft->row_ptr + index_bytes(draft->wide);
    return memory;
}

bool triplets_group(const struct triplets *triplets, struct source *source, struct draft *draft)
{
    int team = source_team(source, triplets->count);
    struct grouping grouping = {.triplets = *triplets, .parts = team};
    if (triplets->mirror != MIRROR_NONE)
        team_run(team, grouping.parts, count_mirrored, &grouping);
    if (!draft_create(draft, source, triplets->rows, triplets->cols, triplets->count + grouping.mirrored,
                      triplets->type))
        return false;
    grouping.draft = *draft;
    void *cursors = share_out_cursors(&grouping);
    team_run(team, grouping.parts, count_part, &grouping);
    counts_to_places(&grouping);
    team_run(team, grouping.parts, place_part, &grouping);
    free(cursors);
    return true;
}

static bool is_part_in_row_order(void *context, int64_t part)
{
    const struct grouping *grouping = context;
    const struct triplets from = grouping->triplets;
    int64_t first = part_start(grouping, part), end = part_start(grouping, part + 1);
    for (int64_t entry = first > 0 ? first : 1; entry < end; entry++)
        if (index_get(from.row_idx, from.wide, entry - 1) > index_get(from.row_idx, from.wide, entry))
            return false;
    return true;
}

/* Each row that starts in this part gets its pointer. The last part has those that start after every entry.
 */
static bool point_to_rows(void *context, int64_t part)
{
    const struct grouping *grouping = context;
    const struct triplets from = grouping->triplets;
    void *row_ptr = grouping->draft.row_ptr;
    int64_t entry = part_start(grouping, part), end = part_start(grouping, part + 1);
    int64_t row = entry > 0 ? index_get(from.row_idx, from.wide, entry - 1) : 0;
    for (; entry < end; entry++)
        while (row < index_get(from.row_idx, from.wide, entry))
            index_set(row_ptr, from.wide, ++row, entry);
    while (part == grouping->parts - 1 && row < from.rows)
        index_set(row_ptr, from.wide, ++row, end);
    return true;
}

/* Entries that come row by row are CSR already, but for the row pointers. */
static bool group_or_adopt(struct triplets *triplets, struct source *source, struct draft *draft)
{
    int team = source_team(source, triplets->count);
    struct grouping grouping = {.triplets = *triplets, .parts = team};
    if (triplets->mirror != MIRROR_NONE ||
        triplets->wide != needs_wide(triplets->rows, triplets->cols, (double)triplets->count) ||
        !team_run(team, team, is_part_in_row_order, &grouping))
        return triplets_group(triplets, source, draft);

    *draft = (struct draft){.rows = triplets->rows,
                            .cols = triplets->cols,
                            .wide = triplets->wide,
                            .type = triplets->type,
                            .row_ptr = array_of_zeros(triplets->rows + 1, index_bytes(triplets->wide)),
                            .col_idx = triplets->col_idx,
                            .values = triplets->values};
    triplets->col_idx = triplets->values = NULL;
    grouping.draft = *draft;
    return draft->row_ptr ? team_run(team, team, point_to_rows, &grouping) : OUT_OF_MEMORY(source);
}

bool triplets_finish(struct triplets *triplets, struct source *source, struct matrix *matrix)
{
    struct draft draft = {0};
    bool ok = group_or_adopt(triplets, source, &draft);
    triplets_free(triplets);
    ok = ok && draft_finish(&draft, source, matrix);
    draft_free(&draft);
    return ok;
}
