#include "client/command/cli/command.h"
#include "client/command/cli/output.h"
#include "kernels/base/numbers.h"

#include <stdlib.h>

/* A group runs from its first command to the next group's, in the order of subcommand_table. The manual pages
 * and the completion know these headings by their first word. */
static const struct {
    const struct subcommand *first;
    const char *heading;
} groups[] = {
    {&info_subcommand, "Commands for products"},      {&convert_subcommand, "Commands for matrices"},
    {&train_subcommand, "Commands for learning"},     {&machine_subcommand, "Commands for the machine"},
    {&history_subcommand, "Commands for the daemon"},
};

void help_overview(FILE *stream)
{
    fputs("Usage: spmv COMMAND [FILE] [OPTION]...\n"
          "Finds and runs the fastest sparse matrix-vector product for a matrix.\n",
          stream);
    for (int i = 0; subcommand_table[i]; i++) {
        for (size_t group = 0; group < COUNT_OF(groups); group++)
            if (groups[group].first == subcommand_table[i])
                fprintf(stream, "\n%s:\n", groups[group].heading);
        fprintf(stream, "  %-12s  %s\n", subcommand_table[i]->name, subcommand_table[i]->summary);
    }
    fputc('\n', stream);
    print_paragraph(stream, about_files);
    fputs("\nEnvironment:\n"
          "  SPMV_SOCKET   the daemon's socket, or 'none' to work without one\n"
          "  SPMV_SERVER   the URL of another daemon, as --server\n"
          "  SPMV_TOKEN    its token; SPMV_TOKEN_FILE and SPMV_CA_FILE name files\n"
          "\nExit status: 0 done, 1 bad input or failure, 2 wrong usage.\n"
          "'spmv COMMAND --help' describes a command; 'spmv --version' prints the version.\n",
          stream);
}

static void print_words(const struct subcommand *subcommand, const char *option_name)
{
    struct option_list options = subcommand_options(subcommand);
    const struct option_spec *option = options_find(&options, option_name);
    for (const char *const *word = option ? option->words : NULL; word && *word; word++)
        puts(*word);
}

/* The manual pages and the completion in packaging/ are made from this text. */
void help_subcommand(const struct subcommand *subcommand)
{
    const char *completed_option = getenv("_SPMV_WORDS_OF");
    if (completed_option) {
        print_words(subcommand, completed_option);
        return;
    }
    printf("Usage: spmv %s %s%s[OPTION]...\n\n", subcommand->name,
           subcommand->operands ? subcommand->operands : "", subcommand->operands ? " " : "");
    print_paragraph(stdout, subcommand->description);
    if (subcommand->reads_matrices) {
        putchar('\n');
        print_paragraph(stdout, about_files);
    }
    puts("\nOptions:");
    struct option_list options = subcommand_options(subcommand);
    for (int i = 0; i < options.count; i++) {
        const struct option_spec *option = options.at[i];
        printf("  %-21s  %s%s\n",
               phrase("--%s %s", option->name, option->placeholder ? option->placeholder : "").text,
               option->help, option->preset ? phrase(" (default: %s)", option->preset).text : "");
    }
    if (subcommand->actions.rows)
        actions_print(subcommand->actions);
    if (subcommand->more_help)
        subcommand->more_help();
    printf("\nExample:\n  %s\n", subcommand->example);
}
