#include "kernels/parts/coding/piecewise.h"

#include "kernels/parts/coding/uniform.h"

void piece_values_start(struct piece_values *found, bool allows_dictionary)
{
    *found = (struct piece_values){.set = {.keys = found->keys, .mask = PIECE_PLACES - 1},
                                   .limit = allows_dictionary ? BYTE_DICTIONARY : 1,
                                   .fit_single = true};
}

void piece_values_add(struct piece_values *found, const struct csr *a, int64_t first, int64_t count)
{
    found->entries += count;
    found->fit_single = found->fit_single && entries_fit_single(a, first, first + count);
    if (found->set.count <= found->limit &&
        !value_set_add(&found->set, a, first, first + count, found->limit))
        found->set.count = found->limit + 1;
}

static double only_value(const struct piece_values *found)
{
    for (int place = 0; place < PIECE_PLACES; place++)
        if (found->keys[place] != 0)
            return key_value(found->keys[place]);
    return 1;
}

enum stream piece_values_stream(const struct piece_values *found, enum value_type type, int64_t *table_bytes)
{
    enum { USES_WORTH_A_DICTIONARY = 8 };
    int64_t count = found->set.count;
    *table_bytes = 0;
    if (count <= 1 && only_value(found) == 1)
        return STREAM_NONE;
    if (count == 1) {
        *table_bytes = ROW_VALUES_AHEAD * (int64_t)value_bytes(type);
        return STREAM_ROW;
    }
    if (count <= found->limit && found->entries >= USES_WORTH_A_DICTIONARY * count) {
        *table_bytes = divide_up(count, TINY_DICTIONARY) * TINY_DICTIONARY * (int64_t)value_bytes(type);
        return count <= TINY_DICTIONARY ? STREAM_TINY : STREAM_BYTE;
    }
    return found->fit_single && type == VALUE_F64 ? STREAM_SINGLE : STREAM_FULL;
}

void piece_values_tabulate(struct piece_values *found, enum value_type type, struct coder *coder)
{
    coder->set = (struct value_set){found->keys, found->set.mask, found->set.count};
    coder->codes = found->codes;
    if (coder->values.stream == STREAM_ROW)
        coder_tabulate_one(coder, coder->values.slots, type, only_value(found));
    else
        coder_tabulate_set(coder, coder->values.slots, type);
}

/* The vote of Boyer and Moore: if some value has most of the entries, it is this one. */
static double likely_majority(const struct csr *a, int64_t first, int64_t end)
{
    double leader = 0;
    int64_t lead = 0;
    for (int64_t entry = first; entry < end; entry++) {
        leader = lead == 0 ? csr_value(a, entry) : leader;
        lead += csr_value(a, entry) == leader ? 1 : -1;
    }
    return leader;
}

int64_t mark_exceptions(const struct csr *a, int64_t first_row, int64_t end_row, uint8_t *exceptional)
{
    /* The exceptions cost their rows a second visit, which is about the bytes of this many values. */
    enum { VALUES_LIKE_A_VISIT = 2 };
    const struct csr matrix = *a;
    int64_t first = csr_start(a, first_row), end = csr_start(a, end_row), others = 0;
    double usual = likely_majority(&matrix, first, end);
    for (int64_t entry = first; entry < end; entry++)
        others += csr_value(&matrix, entry) != usual;
    if (end - first - others <= max64(others, VALUES_LIKE_A_VISIT * min64(others, end_row - first_row)))
        return 0;
    for (int64_t entry = first; exceptional && entry < end; entry++)
        exceptional[entry] = csr_value(&matrix, entry) != usual;
    return others;
}
