/* Who sends how much of x to whom. */
#include "profiler/cluster/partition/steps.h"

#include <stdlib.h>

struct census {
    struct partition *partition;
    const struct csr *a;
    const int32_t *owner; /* of each entry of x */
    int32_t *sent_to;     /* the last part that needed it, plus one */
    int64_t *incoming;    /* from each part, to the present one */
    int64_t message_capacity;
};

static const int32_t *find_owners(const struct partition *partition, const struct csr *a,
                                  struct arena *scratch)
{
    if (a->rows == a->cols)
        return partition->part_of_row;
    int32_t *owner = arena_alloc(scratch, a->cols + 1, sizeof *owner);
    if (owner && partition->request.objective == PARTITION_BLOCKS)
        partition_evenly(owner, a->cols, partition->request.parts);
    else if (owner)
        for (int64_t row = a->rows - 1; row >= 0; row--)
            for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++)
                owner[csr_col(a, entry)] = partition->part_of_row[row];
    return owner;
}

static const int32_t *rows_by_part(const struct partition *partition, int64_t rows, struct arena *scratch)
{
    int32_t *sorted = arena_alloc(scratch, rows, sizeof *sorted);
    int64_t *next = arena_alloc(scratch, partition->request.parts, sizeof *next);
    if (!sorted || !next)
        return NULL;
    for (int part = 1; part < partition->request.parts; part++)
        next[part] = next[part - 1] + partition->parts[part - 1].rows;
    for (int32_t row = 0; row < rows; row++)
        sorted[next[partition->part_of_row[row]]++] = row;
    return sorted;
}

static bool add_message(struct census *census, int32_t from, int32_t to)
{
    struct partition *partition = census->partition;
    if (partition->message_count == census->message_capacity) {
        census->message_capacity = 2 * census->message_capacity + 64;
        struct part_message *grown =
            reallocarray(partition->messages, census->message_capacity, sizeof *grown);
        if (!grown)
            return false;
        partition->messages = grown;
    }
    partition->messages[partition->message_count++] = (struct part_message){from, to, 0};
    return true;
}

static bool count_row(struct census *census, int32_t part, int32_t row)
{
    const struct csr *a = census->a;
    for (int64_t entry = csr_start(a, row), end = csr_start(a, row + 1); entry < end; entry++) {
        int64_t col = csr_col(a, entry);
        int32_t owner = census->owner[col];
        if (owner == part)
            continue;
        if (census->sent_to[col] == part + 1)
            continue;
        census->partition->cut_nets += census->sent_to[col] == 0;
        census->sent_to[col] = part + 1;
        if (census->incoming[owner]++ == 0 && !add_message(census, owner, part))
            return false;
    }
    return true;
}

static int compare_messages(const void *left, const void *right)
{
    const struct part_message *first = left, *second = right;
    return first->to != second->to ? first->to - second->to : first->from - second->from;
}

static void add_up_messages(struct partition *partition)
{
    struct part_message *messages = partition->messages;
    qsort(messages, partition->message_count, sizeof *messages, compare_messages);
    for (int64_t i = 0; i < partition->message_count; i++) {
        struct part *from = &partition->parts[messages[i].from], *to = &partition->parts[messages[i].to];
        from->sent += messages[i].entries;
        to->received += messages[i].entries;
        to->neighbours++;
        struct part_message reply = {messages[i].to, messages[i].from, 0};
        from->neighbours +=
            !bsearch(&reply, messages, partition->message_count, sizeof reply, compare_messages);
    }
}

bool partition_count_exchange(struct partition *partition, const struct csr *a, struct arena *scratch,
                              struct error *error)
{
    struct census census = {.partition = partition,
                            .a = a,
                            .owner = find_owners(partition, a, scratch),
                            .sent_to = arena_alloc(scratch, a->cols + 1, sizeof(int32_t)),
                            .incoming = arena_alloc(scratch, partition->request.parts, sizeof(int64_t))};
    const int32_t *row = rows_by_part(partition, a->rows, scratch);
    if (!census.owner || !census.sent_to || !census.incoming || !row)
        return partition_lacks_memory(error);
    for (int32_t part = 0; part < partition->request.parts; part++) {
        int64_t first = partition->message_count;
        for (int64_t i = 0; i < partition->parts[part].rows; i++)
            if (!count_row(&census, part, *row++))
                return partition_lacks_memory(error);
        for (int64_t i = first; i < partition->message_count; i++) {
            partition->messages[i].entries = census.incoming[partition->messages[i].from];
            census.incoming[partition->messages[i].from] = 0;
        }
    }
    if (partition->messages)
        add_up_messages(partition);
    return true;
}
