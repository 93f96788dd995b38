/* Aligned columns, and lists of labelled facts. */
#ifndef SPMV_CLIENT_COMMAND_CLI_TABLE_H
#define SPMV_CLIENT_COMMAND_CLI_TABLE_H

#include "client/command/cli/output.h"

enum { TABLE_COLUMNS_MAX = 12 };

struct table_column {
    const char *title;
    bool numeric; /* aligned to the right */
};

/* Fills one row's cells. It is called twice for each row: to measure, and to print. */
typedef void table_filler(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX]);

/* `columns` ends with one whose title is NULL. */
void table_write(FILE *stream, const struct table_column *columns, int rows, table_filler *fill,
                 const void *context);

static inline void table_print(const struct table_column *columns, int rows, table_filler *fill,
                               const void *context)
{
    table_write(stdout, columns, rows, fill, context);
}

/* One line of a list of labelled facts. */
void write_fact(FILE *stream, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define print_fact(...) write_fact(stdout, __VA_ARGS__)

#endif
