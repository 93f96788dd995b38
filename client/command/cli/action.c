
#include "client/command/cli/command.h"
#include "client/command/cli/output.h"

#include <string.h>

static const struct action_usage *usage_at(struct action_table table, size_t row)
{
    return (const void *)((const char *)table.rows + row * table.row_bytes);
}

const void *action_find(struct action_table table, const struct invocation *invocation, struct error *error)
{
    struct phrase names = {""};
    for (size_t row = 0; row < table.count; row++) {
        const struct action_usage *usage = usage_at(table, row);
        if (invocation->operand_count == 0 || strcmp(invocation->operands[0], usage->name) == 0)
            return usage;
        names = phrase("%s%s%s", names.text,
                       row == 0                ? ""
                       : row + 1 < table.count ? ", "
                                               : " or ",
                       usage->name);
    }
    error_set(error, ERROR_INVALID, "%s takes %s, not '%s'", invocation->subcommand->name, names.text,
              invocation->operands[0]);
    return NULL;
}

void actions_print(struct action_table table)
{
    puts("\nActions:");
    for (size_t row = 0; row < table.count; row++) {
        const struct action_usage *usage = usage_at(table, row);
        printf("  %-23s%s\n", phrase("%s %s", usage->name, usage->operands).text, usage->help);
    }
}

bool is_record_id(const char *operand)
{
    enum { DIGITS_MAX = 18 };
    size_t digits = strspn(operand, "0123456789");
    return digits > 0 && digits <= DIGITS_MAX && !operand[digits];
}
