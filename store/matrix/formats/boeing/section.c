/* Many programs write these files with printf and get the widths wrong. So a line that does not follow its
 * format is split at blanks instead, and the count of numbers shows whether that was right. */
#include "store/matrix/formats/boeing/boeing.h"

#include <inttypes.h>

static const char *const part_names[BOEING_PARTS] = {"pointers", "indices", "values",
                                                     "values of the right-hand side"};

void section_start(struct section *section, struct text *text, const struct boeing_header *header,
                   enum boeing_part part)
{
    *section = (struct section){.text = text, .header = header, .part = part};
}

static bool is_flush_right(const struct section *section)
{
    int last = section->field_count - 1;
    const struct fortran_field *field = &section->header->formats[section->part].fields[last];
    return section->fields[last].end - section->text->record.start == field->column + field->width;
}

/* A file that ends inside its last field has lost digits. */
static bool check_open_line(const struct section *section)
{
    struct text *text = section->text;
    if (section->field_count > 0 && is_flush_right(section))
        return true;
    if (section->flush_right && !section->free_form)
        return REFUSE_LINE(text, "the file ends inside a number");
    source_warn(text->source, WARNING_OPEN_LINE, text->line, OPEN_LINE_WARNING);
    return true;
}

/* Some files of the original collection have old digits further along the last line of a section, which
 * Fortran never looks at. They are set apart by a blank field. Returns how many fields precede that, or 0. */
static int cut_before_leftovers(struct section *section, int64_t wanted)
{
    struct text *text = section->text;
    const struct fortran_format *format = &section->header->formats[section->part];
    if (section->irregular || wanted >= format->count)
        return 0;
    const struct fortran_field *next = &format->fields[wanted];
    if (span_length(text->record) <= next->column + next->width)
        return 0;
    struct text_span line = {text->record.start, text->record.start + next->column + next->width};
    while (line.end > line.start && line.end[-1] == ' ')
        line.end--;
    if (fortran_cut(format, line, section->fields) != wanted)
        return 0;
    source_warn(text->source, WARNING_LEFTOVER_DIGITS, text->line,
                "what follows the last number of this part is ignored");
    return (int)wanted;
}

static bool load_line(struct section *section)
{
    struct text *text = section->text;
    const struct fortran_format *format = &section->header->formats[section->part];
    int64_t total = section->header->fields[section->part];
    if (section->lines++ > 0 && !records_next_filled(text))
        return false;
    if (text->ended)
        return REFUSE_LINE(text, "the file ends after %" PRId64 " of its %" PRId64 " %s", section->taken,
                           total, part_names[section->part]);
    section->next_field = 0;
    section->field_count = fortran_cut(format, text->record, section->fields);
    if (section->field_count == 0)
        section->field_count = cut_before_leftovers(section, total - section->taken);
    section->rest =
        (struct text_span){section->field_count ? text->record.end : text->record.start, text->record.end};
    if (section->lines == 1)
        section->flush_right = section->field_count > 0 && is_flush_right(section);
    if (text->unterminated && !check_open_line(section))
        return false;
    section->free_form |= section->field_count == 0;
    if (format->count > 0 && section->field_count < format->count &&
        section->field_count < total - section->taken) {
        section->irregular = true;
        source_warn(
            text->source, WARNING_LOOSE_FIELDS, text->line,
            "this line does not follow the header's Fortran format; its numbers are taken as they stand");
    }
    return true;
}

/* Sets *field if the number was cut by one, and else to NULL. */
static bool take_text(struct section *section, struct text_span *number, const struct fortran_field **field)
{
    *field = NULL;
    if (section->next_field == section->field_count && span_length(section->rest) == 0 && !load_line(section))
        return false;
    section->taken++;
    if (section->field_count == 0)
        return span_take_word(&section->rest, number);
    *field = &section->header->formats[section->part].fields[section->next_field];
    *number = section->fields[section->next_field++];
    return true;
}

static bool refuse_text(const struct section *section, struct text_span number, const char *wanted)
{
    return REFUSE_LINE(section->text, "'%s', among the %s, is not %s", QUOTE(span_field(number)),
                       part_names[section->part], wanted);
}

bool section_integer(struct section *section, int64_t *value)
{
    struct text_span number;
    const struct fortran_field *field;
    return take_text(section, &number, &field) &&
           (span_integer(number, value) || refuse_text(section, number, "a whole number"));
}

/* Only numbers that keep to their columns were written with Fortran's implied point in mind. */
bool section_real(struct section *section, double *value)
{
    struct text *text = section->text;
    struct text_span number;
    const struct fortran_field *field;
    struct fortran_real real;
    if (!take_text(section, &number, &field))
        return false;
    struct fortran_field unscaled = {0};
    if (!fortran_real(number, field && section->free_form ? &unscaled : field, &real))
        return refuse_text(section, number, "a number in double precision");
    if (real.rescaled && !section->rescaled_line)
        section->rescaled_line = text->line;
    if (real.has_comma)
        source_warn(text->source, WARNING_DECIMAL_COMMA, text->line, DECIMAL_COMMA_WARNING);
    *value = real.value;
    return true;
}

bool section_finish(struct section *section)
{
    struct text *text = section->text;
    const struct boeing_header *header = section->header;
    const char *name = part_names[section->part];
    if (section->next_field < section->field_count || span_length(section->rest) > 0)
        return REFUSE_LINE(text, "the line goes on after the last of the %" PRId64 " %s", section->taken,
                           name);
    /* Otherwise the right-hand sides could make up for numbers that are missing. */
    if (section->irregular && header->has_right_sides && section->part != BOEING_RIGHT_SIDE &&
        section->lines != header->lines[section->part])
        return REFUSE_LINE(text, "the %s take %" PRId64 " lines, but the header says %" PRId64, name,
                           section->lines, header->lines[section->part]);
    if (section->rescaled_line && section->free_form)
        return REFUSE(text->source, section->rescaled_line,
                      "the format implies a decimal point or scale here, but later lines ignore the format; "
                      "write each value with a point and an exponent");
    if (section->rescaled_line)
        source_warn(
            text->source, WARNING_SCALED, section->rescaled_line,
            "a value has no decimal point or no exponent, so it is scaled as its Fortran format says");
    return section->lines == 0 || records_next_filled(text);
}
