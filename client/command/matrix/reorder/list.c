#include "client/command/matrix/reorder/list.h"

#include "client/command/cli/output.h"

#include <string.h>

bool take_each(option_taker *take, const struct command_option *option, const char *argument, void *field,
               struct error *error)
{
    for (const char *item = argument;; item++) {
        int length = (int)strcspn(item, ",");
        if (length == 0)
            return FAIL(error, ERROR_INVALID, "--%s has an empty item in '%s'", option->name, argument);
        if (!take(option, phrase("%.*s", length, item).text, field, error))
            return false;
        item += length;
        if (*item == '\0')
            return true;
    }
}

static bool take_ordering(const struct command_option *option, const char *argument, void *field,
                          struct error *error)
{
    (void)option;
    struct ordering_list *list = field;
    enum reorder_method method;
    if (!reorder_method_parse(argument, &method, error))
        return false;
    for (int i = 0; i < list->count; i++)
        if (list->methods[i] == method)
            return true;
    list->methods[list->count++] = method;
    return true;
}

bool take_orderings(const struct command_option *option, const char *argument, void *field,
                    struct error *error)
{
    return take_each(take_ordering, option, argument, field, error);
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
