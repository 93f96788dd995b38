/* A subcommand of `spmv` is one file that ends in its descriptor, and one line in main.c. */
#ifndef SPMV_CLIENT_COMMAND_CLI_COMMAND_H
#define SPMV_CLIENT_COMMAND_CLI_COMMAND_H

#include "client/command/matrix/reading.h"
#include "client/command/transport/server.h"
#include "kernels/base/error.h"
#include "kernels/base/numbers.h"
#include "kernels/catalog/registry.h"
#include "profiler/questions/question.h"

#include <limits.h>
#include <stddef.h>
#include <stdio.h>

struct invocation;

/* An action is the first operand of a subcommand that does several things, as in `spmv model show 3`. This is
 * the first member of each row in a subcommand's own table of actions. */
struct action_usage {
    const char *name, *operands, *help;
};

struct action_table {
    const void *rows; /* the first is the default */
    size_t count, row_bytes;
};

#define ACTIONS(rows)                                                                                        \
    {                                                                                                        \
        rows, COUNT_OF(rows), sizeof *(rows)                                                                 \
    }

/* The row that the first operand names, or NULL with an error that lists the names. */
const void *action_find(struct action_table table, const struct invocation *invocation, struct error *error);

/* For a subcommand's help, from which the completion takes the names. */
void actions_print(struct action_table table);

/* Whether an operand can be the id of something that the daemon keeps. */
bool is_record_id(const char *operand);

enum { EXIT_USAGE = 2 };

enum output_format { OUTPUT_TABLE, OUTPUT_JSON, OUTPUT_ENV, OUTPUT_CSV };

/* A command line, parsed. */
struct invocation {
    const struct subcommand *subcommand;
    int operand_count;
    const char **operands;
    const void *action; /* the row of the subcommand's actions, if it has any */
    void *settings;     /* the subcommand's own */

    struct common_options common;
    struct read_options reading;
    struct server_options server;
    int format; /* enum output_format */
    bool quiet, help;
};

/* Those that several subcommands have, beside the questions' common ones. */
extern const struct option_spec kernel_option, json_option, quiet_option;

#define INVOCATION_FIELD(field) .offset = offsetof(struct invocation, field), .home = HOME_INVOCATION

struct subcommand {
    const char *name;
    const char *operands; /* as in the usage line; NULL for none */
    const char *needs;    /* what to ask for if there are too few, such as "a matrix file" */
    int fewest_operands, most_operands;
    bool reads_matrices;   /* and so has the readers' options */
    bool forwards_reading; /* has them for the daemon's readers */
    bool runs_command;     /* so its first operand ends the options */
    /* Those that it asks. Their options come first, and its settings start with theirs. */
    const struct question *questions[2];
    const struct option_spec *const *options; /* ending with NULL; --help goes without saying */
    struct action_table actions;              /* among which the first operand chooses; may be empty */
    size_t settings_bytes;
    /* Refuses wrong usage that no single option shows. May be NULL. */
    bool (*check)(const struct invocation *invocation, struct error *error);
    bool (*run)(const struct invocation *invocation, struct error *error);
    const char *summary;
    const char *description;
    void (*more_help)(void); /* prints what follows the options; may be NULL */
    const char *example;
};

#define ONE_OPERAND(usage, what)                                                                             \
    .operands = (usage), .needs = (what), .fewest_operands = 1, .most_operands = 1
#define ONE_MATRIX_FILE ONE_OPERAND("FILE", "a matrix file"), .reads_matrices = true

extern const struct subcommand info_subcommand, advise_subcommand, explain_subcommand, bench_subcommand,
    multiply_subcommand, solve_subcommand, kernels_subcommand, convert_subcommand, reorder_subcommand,
    spy_subcommand, generate_subcommand, train_subcommand, model_subcommand, evaluate_subcommand,
    machine_subcommand, probe_subcommand, observe_subcommand, observations_subcommand, events_subcommand,
    monitor_subcommand, history_subcommand, status_subcommand, dashboard_subcommand, token_subcommand,
    backup_subcommand, partition_subcommand, partitions_subcommand, export_subcommand, import_subcommand;

/* Ends with NULL. */
extern const struct subcommand *const subcommand_table[];

/* What --server means to a subcommand. */
enum reach {
    REACH_NONE, /* it asks no daemon, or only as the library does */
    REACH_ANY,
    REACH_ALIKE, /* it measures this host, so the server must be the same kind of machine */
};

enum reach subcommand_reach(const struct subcommand *subcommand);

/* All that it has, in the order of its help. */
struct option_list subcommand_options(const struct subcommand *subcommand);

/* `argv` starts at the subcommand's name. A failure is wrong usage. Free the invocation in either case. */
bool invocation_parse(struct invocation *invocation, const struct subcommand *subcommand, int argc,
                      char **argv, struct error *error);

/* Whether the command line has that option, whose name is written with underscores. */
static inline bool is_given(const struct invocation *invocation, const char *name)
{
    return json_object_get(invocation->common.given, name);
}

void invocation_free(struct invocation *invocation);

/* Refuses a vector that would come from standard input as the matrix does. `path` may be NULL. */
bool invocation_check_vector(const struct invocation *invocation, const char *path, struct error *error);

void help_overview(FILE *stream);
void help_subcommand(const struct subcommand *subcommand);

#endif
