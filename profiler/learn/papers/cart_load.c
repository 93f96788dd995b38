#include "profiler/learn/papers/cart.h"
#include "profiler/learn/selector.h"

/* Whether the words are exactly one tree. Every jump then goes forwards and stays within it. */
static bool read_nodes(const json_t *stored, int columns, int labels, struct cart_node *nodes)
{
    struct cart_node *waiting[CART_DEPTH_MAX]; /* splits whose right side is still to come */
    int waiting_count = 0;
    size_t place = 0;
    for (struct cart_node *node = nodes;; node++) {
        if (!stored_whole(stored, place++, -labels, columns - 1, &node->column))
            return false;
        if (node->column >= 0) {
            if (waiting_count == CART_DEPTH_MAX ||
                !stored_whole(stored, place++, INT32_MIN, INT32_MAX, &node->value))
                return false;
            waiting[waiting_count++] = node;
            continue;
        }
        node->value = -1 - node->column;
        if (waiting_count == 0)
            return place == json_array_size(stored);
        struct cart_node *parent = waiting[--waiting_count];
        parent->right = (int32_t)(node + 1 - parent);
    }
}

const struct cart_node *cart_load(const json_t *stored, int columns, int labels, struct arena *arena,
                                  struct error *error)
{
    /* A split is two words and brings one more leaf. Damaged words may open splits without closing them. */
    int64_t most_nodes = 2 * (int64_t)json_array_size(stored) / 3 + CART_DEPTH_MAX + 2;
    struct cart_node *nodes = arena_alloc(arena, most_nodes, sizeof *nodes);
    bool ok = nodes ? read_nodes(stored, columns, labels, nodes) ||
                          FAIL(error, ERROR_INVALID, "a decision tree is damaged")
                    : fail_for_memory(error);
    return ok ? nodes : NULL;
}
