#include "store/matrix/text/records.h"

#include "profiler/text/number.h"

#include <math.h>

bool span_integer(struct text_span span, int64_t *value)
{
    enum { SAFE_DIGITS = 18 };
    const char *at = span.start;
    int64_t sum = 0;
    for (; at < span.end && at - span.start < SAFE_DIGITS && *at >= '0' && *at <= '9'; at++)
        sum = sum * 10 + (*at - '0');
    *value = sum;
    if (at == span.end)
        return at > span.start;
    double real = NAN;
    enum number_form form = number_parse(span.start, (size_t)span_length(span), &real);
    if ((form != NUMBER_PLAIN && form != NUMBER_POINT) || real != trunc(real) || fabs(real) >= 0x1p53)
        return false;
    *value = (int64_t)real;
    return true;
}

bool records_open(struct records *records, struct source *source)
{
    *records = (struct records){.source = source};
    bool ok = text_open(&records->lines, source);
    records->lines.has_long_lines = true;
    return ok;
}

void records_close(struct records *records)
{
    text_close(&records->lines);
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

bool records_next(struct records *records)
{
    struct text *lines = &records->lines;
    if (!text_next_unsplit(lines))
        return false;
    char *start = lines->line_start, *end = lines->next;
    records->line = lines->line;
    records->ended = start == end;
    records->unterminated = lines->unterminated;
    end -= !records->ended;
    if (start == lines->buffer)
        unify_blanks(start, lines->whole_end - start);
    while (end > start && end[-1] == ' ')
        end--;
    records->text = (struct text_span){start, end};
    return true;
}

static bool is_at_comment(const struct records *records)
{
    const char *at = records->text.start;
    while (at < records->text.end && *at == ' ')
        at++;
    return at < records->text.end && (*at == '%' || *at == '#');
}

static bool advance(struct records *records, bool skip_empty)
{
    while (records_next(records)) {
        if (records->ended || !(is_at_comment(records) || (skip_empty && span_length(records->text) == 0)))
            return true;
        records->idle_bytes += records->lines.next - records->text.start;
        if (records->idle_bytes > TEXT_IDLE_BYTES)
            return REFUSE(records->source, records->line, "there are over %d MiB of comments and empty lines",
                          TEXT_IDLE_BYTES >> 20);
    }
    return false;
}

bool records_next_uncommented(struct records *records)
{
    return advance(records, false);
}

bool records_next_filled(struct records *records)
{
    return advance(records, true);
}
