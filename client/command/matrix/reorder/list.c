#include "client/command/matrix/reorder/list.h"

bool take_ordering(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    (void)option;
    struct ordering_list *list = field;
    int method;
    if (!take_word(OWN("", .words = reorder_method_names), argument, &method, error))
        return false;
    for (int i = 0; i < list->count; i++)
        if ((int)list->methods[i] == method)
            return true;
    list->methods[list->count++] = method;
    return true;
}

bool ordering_list_resolve(const struct ordering_list *given, struct ordering_list *list, struct error *error)
{
    *list = given->count > 0 ? *given : (struct ordering_list){1, {REORDER_NONE}};
    for (int i = 0; i < list->count; i++)
        if (!reorder_method_is_built(list->methods[i], error))
            return false;
    return true;
}

void help_orderings(void)
{
    puts("\nOrderings (all but none and gray need a square matrix):");
    for (int method = 0; method < REORDER_METHOD_COUNT; method++)
        printf("  %-8s%s%s\n", reorder_method_names[method], reorder_method_summary(method),
               reorder_method_is_built(method, NULL) ? "" : " (not in this build)");
}
