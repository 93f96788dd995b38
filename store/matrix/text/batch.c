/* Lines to entries. A line in the plainest spelling is scanned in one pass. Any other, good or bad, is left
 * to the general path, which alone decides what is allowed and what to say. */
#include "store/matrix/text/entries.h"

#include "profiler/text/number.h"

#include <inttypes.h>
#include <stdio.h>

enum { INDEX_DIGITS_MAX = 18 };

static const char *const role_names[] = {"row", "column", "value", "imaginary", "other"};

bool layout_has(const struct layout *layout, enum column_role role)
{
    for (int field = 0; field < layout->field_count; field++)
        if (layout->roles[field] == role)
            return true;
    return false;
}

struct entry {
    int64_t indices[2];
    double parts[2];
};

static inline const char *skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

/* Each of these returns the end of what it scanned, or NULL to decline. */
static inline const char *scan_field(const char *at, const struct layout *layout, enum column_role role,
                                     struct entry *entry, bool *has_point)
{
    if (role == COLUMN_REAL || role == COLUMN_IMAGINARY)
        return number_scan(at, &entry->parts[role - COLUMN_REAL], has_point);
    uint64_t number = 0;
    if (role == COLUMN_SKIPPED) {
        bool quoted = *at == '"';
        const char *end = digits_scan(at + quoted, &number);
        return end > at + quoted && (*end == '"') == quoted ? end + quoted : NULL;
    }
    const char *end = digits_scan(at, &number);
    number -= (uint64_t)layout->base;
    entry->indices[role] = (int64_t)number;
    return end > at && end - at <= INDEX_DIGITS_MAX && number < (uint64_t)layout->sides[role] ? end : NULL;
}

static inline const char *scan_line(const char *at, char separator, const struct layout *layout,
                                    struct entry *entry, bool *has_point)
{
    for (int field = 0;; at++) {
        at = scan_field(skip_spaces(at), layout, layout->roles[field], entry, has_point);
        if (!at)
            return NULL;
        if (++field == layout->field_count)
            break;
        if (separator ? *at != separator : *at != ' ' && *at != '\t')
            return NULL;
    }
    at = skip_spaces(at);
    return *at == '\n' ? at + 1 : NULL;
}

static bool refuse_width(const struct text *text, const struct layout *layout)
{
    char expected[COLUMNS_MAX * sizeof "imaginary"] = "";
    for (int field = layout->margin, used = 0; field < layout->field_count; field++) {
        bool is_real_part = layout->roles[field] == COLUMN_REAL && layout_has(layout, COLUMN_IMAGINARY);
        used += snprintf(expected + used, sizeof expected - (size_t)used, "%s%s", used ? " " : "",
                         is_real_part ? "real" : role_names[layout->roles[field]]);
    }
    return REFUSE_LINE(text, "an entry should be '%s', but this line has %d field%s%s", expected,
                       text->field_count, text->field_count == 1 ? "" : "s",
                       layout->width_hint ? layout->width_hint : "");
}

static bool read_index(struct text *text, int field, const struct layout *layout, int64_t *index)
{
    enum column_role role = layout->roles[field];
    int64_t written;
    if (!text_integer(text, field, role_names[role], &written))
        return false;
    *index = written - layout->base;
    if (*index >= 0 && *index < layout->sides[role])
        return true;
    const char *hint = written < 0 ? NULL : layout->range_hint[*index >= 0];
    if (layout->sides[role] == SIDE_MAX)
        return REFUSE_LINE(text, "%s %" PRId64 " is %s", role_names[role], written,
                           written < 0    ? "negative"
                           : written == 0 ? "below the first id, 1"
                                          : "too large");
    return REFUSE_LINE(text, "%s %" PRId64 " is outside %" PRId64 " to %" PRId64 "%s", role_names[role],
                       written, layout->base, layout->base + layout->sides[role] - 1, hint ? hint : "");
}

/* Leaves the weight as the third and last field. */
static bool unwrap_attributes(struct text *text)
{
    struct field *fields = text->fields;
    if (text->field_count == 3 && field_is(fields[2], "{}"))
        fields[2] = (struct field){"1", 1};
    else if (text->field_count == 4 && field_is(fields[2], "{'weight':") && fields[3].length > 0 &&
             fields[3].start[fields[3].length - 1] == '}')
        fields[2] = (struct field){fields[3].start, fields[3].length - 1};
    else
        return REFUSE_LINE(text, "an edge's attributes should be {} or {'weight': number}");
    text->field_count = 3;
    return true;
}

static bool read_line(struct text *text, const struct layout *layout, struct entry *entry)
{
    if (layout->attributes && !unwrap_attributes(text))
        return false;
    /* Empty cells at the end of a line are not counted, and those of skipped columns are not missed. */
    int needed = layout->field_count;
    while (text->separator && layout->roles[needed - 1] == COLUMN_SKIPPED)
        needed--;
    if (text->field_count < needed || text->field_count > layout->field_count)
        return refuse_width(text, layout);
    for (int field = 0; field < text->field_count; field++) {
        enum column_role role = layout->roles[field];
        if (field < layout->margin && text->fields[field].length > 0)
            return REFUSE_LINE(text, "cell %d is filled here, but empty in the first entry", field + 1);
        if (text->paired >> field & 1 && role != COLUMN_REAL)
            return REFUSE_LINE(text, "a complex number stands in place of the %s field", role_names[role]);
        if (role <= COLUMN_COL && !read_index(text, field, layout, &entry->indices[role]))
            return false;
        if ((role == COLUMN_REAL || role == COLUMN_IMAGINARY) &&
            !text_real(text, field, &entry->parts[role - COLUMN_REAL]))
            return false;
    }
    return true;
}

bool batch_refuse_number(const struct batch *batch, int64_t line)
{
    return REFUSE(batch->text.source, line,
                  "the header lacks a name for one column, and the first does not count up as row names do; "
                  "say which is which with --columns");
}

static bool check_number(struct batch *batch, const char *line)
{
    const char *start = skip_spaces(line);
    start += *start == '"';
    uint64_t number = 0;
    const char *end = digits_scan(start, &number);
    bool is_whole = end > start && end - start <= INDEX_DIGITS_MAX && *end != '.';
    if (is_whole && batch->count == 0)
        batch->first_number = (int64_t)number;
    return (is_whole && (int64_t)number == batch->first_number + batch->count) ||
           batch_refuse_number(batch, batch->text.line);
}

static bool closes_script(const struct text *text)
{
    return text->field_count > 0 &&
           (field_is(text->fields[0], "];") || field_is(text->fields[0], "]") ||
            (text->field_count == 3 && field_is(text->fields[2], "spconvert(zzz);")));
}

/* Moves to the next entry, or if there is none notes where the last one ended. */
static bool next_entry(struct batch *batch, const struct layout *layout)
{
    struct text *text = &batch->text;
    const char *start = text->next;
    int64_t line = text->line + 1;
    do
        if (!text_next(text))
            return false;
    while (layout->is_script && closes_script(text));
    if (text->field_count == 0) {
        batch->tail = start;
        batch->tail_line = line;
    }
    return true;
}

bool batch_parse(struct batch *batch, const struct layout *layout)
{
    struct text *text = &batch->text;
    bool is_complex = layout_has(layout, COLUMN_IMAGINARY);
    bool may_scan = !layout->attributes && layout->margin == 0 && !text->unterminated;
    struct entry entry = {.parts = {1}};
    batch->tail = text->whole_end;
    while (text->next < text->whole_end) {
        bool has_point = false;
        const char *end =
            may_scan ? scan_line(text->next, text->separator, layout, &entry, &has_point) : NULL;
        if (end) {
            text->line_start = text->next;
            text->next += end - text->next;
            text->line++;
            if (text->point_line == 0 && has_point)
                text->point_line = text->line;
        } else if (!next_entry(batch, layout) ||
                   (text->field_count > 0 && !read_line(text, layout, &entry))) {
            return false;
        } else if (text->field_count == 0) {
            break;
        }
        if (layout->is_numbered && !check_number(batch, text->line_start))
            return false;
        int64_t place = batch->count++;
        batch->indices[COLUMN_ROW][place] = entry.indices[COLUMN_ROW];
        batch->indices[COLUMN_COL][place] = entry.indices[COLUMN_COL];
        batch->values[place << is_complex] = entry.parts[0];
        if (is_complex)
            batch->values[2 * place + 1] = entry.parts[1];
    }
    return true;
}

int64_t batch_line(const struct batch *batch, int64_t entry)
{
    struct text again = batch->text;
    again.next = batch->start;
    again.line = batch->start_line;
    while (entry-- >= 0 && text_next(&again))
        continue;
    return again.line;
}

void batch_warn(const struct batch *batch, enum warning kind, int64_t entry, const char *message)
{
    if (!*batch->text.source->warnings[kind].message)
        source_warn(batch->text.source, kind, batch_line(batch, entry), message);
}
