#include "client/command/cli/table.h"

#include <stdarg.h>
#include <string.h>

enum { LABEL_COLUMNS = 14, TITLE_ROW = -1 };

static void fill_or_title(const struct table_column *columns, int row, table_filler *fill,
                          const void *context, struct phrase cells[TABLE_COLUMNS_MAX])
{
    for (int column = 0; columns[column].title; column++)
        cells[column] = phrase("%s", row == TITLE_ROW ? columns[column].title : "");
    if (row != TITLE_ROW)
        fill(context, row, cells);
}

void table_write(FILE *stream, const struct table_column *columns, int rows, table_filler *fill,
                 const void *context)
{
    struct phrase cells[TABLE_COLUMNS_MAX];
    int widths[TABLE_COLUMNS_MAX] = {0};
    for (int row = TITLE_ROW; row < rows; row++) {
        fill_or_title(columns, row, fill, context, cells);
        for (int column = 0; columns[column].title; column++) {
            int width = (int)strlen(cells[column].text);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (int row = TITLE_ROW; row < rows; row++) {
        fill_or_title(columns, row, fill, context, cells);
        /* No line ends in spaces. */
        int last = 0;
        for (int column = 0; columns[column].title; column++)
            last = *cells[column].text ? column : last;
        for (int column = 0; column <= last; column++) {
            int width = columns[column].numeric ? widths[column] : column == last ? 0 : -widths[column];
            fprintf(stream, "%*s%s", width, cells[column].text, column == last ? "\n" : "  ");
        }
    }
}

void write_fact(FILE *stream, const char *label, const char *format, ...)
{
    fprintf(stream, "%-*s", LABEL_COLUMNS, label);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fputc('\n', stream);
}
