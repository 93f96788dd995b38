/* Which column of a table is which. */
#include "store/matrix/formats/table/table.h"

#include <stdio.h>
#include <string.h>

#define SAY_WHICH "say which is which, as in --columns "

/* R leaves the column of row names out of the header. Unless they are words, only their counting up from 1
 * tells them from ids. Bare ones between commas could as well be ids before a value with a decimal comma. */
static bool has_unannounced_row_names(const struct text *text, const struct header *header)
{
    if (text->field_count < 3 || header->count != text->field_count - 1)
        return false;
    if (has_quoted_row_name(text))
        return !text_is_number(text, 0) || field_is(text->fields[0], "1");
    return header_names_ids(header) && header->count > 2 && text->separator != ',' &&
           field_is(text->fields[0], "1");
}

static void add_row_names(const struct text *text, struct header *header, struct layout *layout)
{
    memmove(header->names + 1, header->names, (size_t)header->count * sizeof *header->names);
    memmove(header->fields + 1, header->fields, (size_t)header->count++ * sizeof *header->fields);
    header->names[0] = NAME_EMPTY;
    layout->is_numbered = text_is_number(text, 0);
    if (!has_quoted_row_name(text))
        source_warn(text->source, WARNING_ROW_NAMES, text->line,
                    "the first column has no name and counts up, so it is skipped; --columns chooses others");
}

/* A first column in quotation marks, which no header explains, may be ids or R's row names. */
static bool check_quoted_ids(const struct text *text)
{
    if (!has_quoted_row_name(text) || !text_is_number(text, 0) || text->field_count != 3)
        return true;
    if (field_is(text->fields[0], "1"))
        return REFUSE_LINE(text, "the first column could be ids or row names; " SAY_WHICH
                                 "row,col,value or skip,row,col");
    source_warn(text->source, WARNING_ROW_NAMES, text->line,
                "the quoted first column is read as ids; if it holds row names, give --columns skip,row,col");
    return true;
}

/* Leaves a name for each cell of the first entry. A heading that does not fit it is a title. */
static bool align_header(const struct text *text, const struct preamble *preamble, struct header *header,
                         struct layout *layout)
{
    int count = text->field_count;
    bool has_cells = text->separator || strchr(preamble->last, '\t'), named = header_names_ids(header);
    if (has_unannounced_row_names(text, header)) {
        add_row_names(text, header, layout);
    } else if (named && header->count < count && header->count > 1 && header->names[0] != NAME_UNKNOWN) {
        return REFUSE(
            text->source, preamble->last_line,
            "the header names %d columns, but the first entry has %d; say which is which with --columns",
            header->count, count);
    } else if (!(named && has_cells && header->count > count) &&
               (header->count != count || !(has_cells || named))) {
        if (!check_quoted_ids(text))
            return false;
        for (header->count = 0; header->count < count; header->count++)
            header->names[header->count] = NAME_UNKNOWN;
    }
    if (named && header->names[0] == NAME_UNKNOWN && has_quoted_row_name(text) && !text_is_number(text, 0))
        header->names[0] = NAME_EMPTY;
    for (int i = 0, margin = margin_of(text); i < margin; i++)
        if (header->names[i] == NAME_UNKNOWN)
            header->names[i] = NAME_EMPTY;
    return true;
}

/* Named columns take their roles, and the others fill in order those that are left. */
static bool assign_roles(const struct text *text, const struct header *header, struct layout *layout)
{
    bool taken[COLUMN_SKIPPED] = {0}, nameless[COLUMNS_MAX] = {0};
    layout->field_count = header->count;
    for (int i = 0; i < header->count; i++) {
        enum column_name name = header->names[i];
        if (name < NAME_ASIDE && taken[name])
            return false;
        layout->roles[i] = name < NAME_ASIDE ? (enum column_role)name : COLUMN_SKIPPED;
        nameless[i] = name == NAME_UNKNOWN;
        if (name < NAME_ASIDE)
            taken[name] = true;
    }
    bool value_is_named = taken[COLUMN_REAL], skips = header_has(header, NAME_ASIDE);
    for (int i = 0, role = 0; i < header->count; i++) {
        while (role <= COLUMN_REAL && taken[role])
            role++;
        if (nameless[i] && role <= COLUMN_REAL) {
            layout->roles[i] = role;
            taken[role] = true;
        } else if (nameless[i] && !(value_is_named && header_names_ids(header))) {
            return false;
        } else {
            skips |= nameless[i];
        }
    }
    if (skips)
        source_warn(
            text->source, WARNING_SKIPPED_COLUMN, text->line,
            "columns that the header does not name as ids or values are skipped; --columns chooses others");
    return taken[COLUMN_ROW] && taken[COLUMN_COL] && taken[COLUMN_REAL] >= taken[COLUMN_IMAGINARY];
}

/* Where ids go by name, the column that is left over may be anything. R calls the values x, and MATLAB v. */
static void warn_of_guessed_value(const struct text *text, const struct header *header,
                                  const struct layout *layout)
{
    if (!header_has(header, NAME_ROW) && !header_has(header, NAME_COL))
        return;
    for (int i = 0; i < header->count; i++) {
        if (layout->roles[i] != COLUMN_REAL || header->names[i] != NAME_UNKNOWN ||
            field_is(header->fields[i], "x") || field_is(header->fields[i], "v"))
            continue;
        char message[WARNING_BYTES];
        snprintf(message, sizeof message, "the column '%s' is read as the values; --columns chooses others",
                 QUOTE(header->fields[i]));
        source_warn(text->source, WARNING_GUESSED_VALUE, text->line, message);
    }
}

/* An example that skips a column would be copied, and lose it. */
static bool refuse_columns(const struct text *text)
{
    int count = text->field_count;
    return REFUSE_LINE(
        text,
        "these %d columns are not plainly 'row column value'; say which is which with --columns%s; "
        "if this is a dense matrix, write it as Matrix Market",
        count,
        count == 4   ? ", as row,col,value,imag if the last two are a complex value's parts"
        : count == 5 ? "; if they are Abaqus's nodes and degrees of freedom, export with FORMAT=COORDINATE"
                     : "");
}

/* Where the dialect fixes the columns. */
static bool follow_dialect(const struct text *text, const struct statements *statements,
                           struct layout *layout)
{
    bool is_timed = is_stated(statements, TOPIC_DIALECT, DIALECT_KONECT);
    if (text->field_count != 4 || !(is_timed || text->paired || layout->is_script))
        return false;
    layout->field_count = 4;
    for (int i = 0; i < 4; i++)
        layout->roles[i] = is_timed && i == 3 ? COLUMN_SKIPPED : (enum column_role)i;
    return true;
}

bool table_columns_find(const struct text *text, const struct preamble *preamble, struct layout *layout)
{
    int count = text->field_count, margin = margin_of(text);
    const struct read_options *options = &text->source->options;
    if (options->column_count > 0) {
        layout->field_count = options->column_count;
        memcpy(layout->roles, options->columns, sizeof layout->roles);
        return true;
    }
    if (follow_dialect(text, &preamble->statements, layout))
        return true;
    if (!text->separator && count >= 3 && text->fields[2].length > 0 && *text->fields[2].start == '{') {
        *layout = (struct layout){3, {COLUMN_ROW, COLUMN_COL, COLUMN_REAL}, .attributes = true};
        return true;
    }
    if (count - margin < 2)
        return REFUSE_LINE(
            text, "a table's entry should be 'row column' or 'row column value', but this line has 1 field");

    struct header header = preamble_header(preamble, text->separator);
    if (count <= COLUMNS_MAX && !align_header(text, preamble, &header, layout))
        return false;
    if (count > COLUMNS_MAX || !assign_roles(text, &header, layout))
        return refuse_columns(text);
    warn_of_guessed_value(text, &header, layout);
    while (layout->margin < margin && layout->roles[layout->margin] == COLUMN_SKIPPED &&
           header.names[layout->margin] == NAME_EMPTY)
        layout->margin++;
    return true;
}
