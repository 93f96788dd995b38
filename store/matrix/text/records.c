#include "store/matrix/text/records.h"

#include "profiler/text/number.h"

#include <math.h>

bool span_integer(struct text_span span, int64_t *value)
{
    if (field_digits(span_field(span), value))
        return true;
    double real = number_plain(span.start, (size_t)span_length(span));
    if (real != trunc(real) || fabs(real) >= 0x1p53)
        return false;
    *value = (int64_t)real;
    return true;
}

/* Most files have no control character but the line end, which a vectorised pass shows. */
static void unify_blanks(char *lines, int64_t bytes)
{
    unsigned char has_controls = 0;
#pragma omp simd reduction(| : has_controls)
    for (int64_t i = 0; i < bytes; i++)
        has_controls |= ((unsigned char)lines[i] < ' ') & (lines[i] != '\n');
    for (int64_t i = 0; has_controls && i < bytes; i++)
        if (is_blank(lines[i]))
            lines[i] = ' ';
}

bool records_next(struct text *text)
{
    if (!text_next_unsplit(text))
        return false;
    char *start = text->line_start, *end = text->next;
    text->ended = start == end;
    end -= !text->ended;
    if (start == text->buffer)
        unify_blanks(start, text->whole_end - start);
    while (end > start && end[-1] == ' ')
        end--;
    text->record = (struct text_span){start, end};
    return true;
}

static bool is_at_comment(const struct text *text)
{
    struct text_span line = span_trim(text->record);
    return span_length(line) > 0 && (*line.start == '%' || *line.start == '#');
}

static bool advance(struct text *text, bool skip_empty)
{
    while (records_next(text)) {
        if (text->ended || !(is_at_comment(text) || (skip_empty && span_length(text->record) == 0)))
            return true;
        text->idle_bytes += text->next - text->record.start;
        if (text->idle_bytes > TEXT_IDLE_BYTES)
            return REFUSE_LINE(text, "there are over %d MiB of comments and empty lines",
                               TEXT_IDLE_BYTES >> 20);
    }
    return false;
}

bool records_next_uncommented(struct text *text)
{
    return advance(text, false);
}

bool records_next_filled(struct text *text)
{
    return advance(text, true);
}
