#include "store/matrix/text/text.h"

#include <stdlib.h>
#include <string.h>

/* Small enough to be parsed while they are still in the cache. */
enum { REFILL_BYTES = 1 << 16, BLOCK_BYTES = 1 << 18 };

/* What a buffer holds beyond the longest line. */
enum { SPARE_BYTES = BLOCK_BYTES + DIGITS_OVERREAD_BYTES };

bool text_open(struct text *text, struct source *source)
{
    static const char mark[] = "\xef\xbb\xbf";
    *text = (struct text){
        .source = source, .buffer = malloc(TEXT_LINE_BYTES + SPARE_BYTES), .line_bytes = TEXT_LINE_BYTES};
    if (!text->buffer)
        return OUT_OF_MEMORY(source);
    text->next = text->whole_end = text->end = text->buffer;
    return !source_starts_with(source, mark) || source_read(source, text->buffer, sizeof mark - 1) >= 0;
}

void text_close(struct text *text)
{
    free(text->buffer);
}

/* CR LF becomes a blank and LF, and a lone CR becomes LF. Returns the new length, which is less if the data
 * starts with the LF of a pair that the last call has dealt with. */
static size_t unify_line_ends(struct text *text, char *data, size_t bytes)
{
    if (text->after_return && *data == '\n')
        memmove(data, data + 1, --bytes);
    char *end = data + bytes;
    text->after_return = bytes > 0 && end[-1] == '\r';
    for (char *at = data; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        *at = at + 1 < end && at[1] == '\n' ? ' ' : '\n';
    return bytes;
}

/* Text pasted from a web page has no-break spaces. Each becomes one space, which keeps columns in place. */
static void unify_spaces(struct text *text)
{
    char *kept = memchr(text->next, '\xc2', (size_t)(text->whole_end - text->next));
    if (!kept)
        return;
    for (const char *at = kept; at < text->end; at++) {
        bool is_space = at < text->whole_end && memcmp(at, "\xc2\xa0", 2) == 0;
        *kept++ = (char)(is_space ? ' ' : *at);
        at += is_space;
    }
    text->whole_end -= text->end - kept;
    text->end = kept;
}

/* For a buffer that holds only the start of a line. */
static bool lengthen(struct text *text)
{
    if (!text->has_long_lines)
        return REFUSE(text->source, text->line + 1, "the line is longer than %d bytes", TEXT_LINE_BYTES);
    int64_t kept = text->end - text->buffer;
    text->line_bytes *= 2;
    if (!source_afford(text->source, text->line + 1, (double)text->line_bytes))
        return false;
    char *buffer = realloc(text->buffer, (size_t)text->line_bytes + SPARE_BYTES);
    if (!buffer)
        return OUT_OF_MEMORY(text->source);
    text->buffer = text->next = text->whole_end = buffer;
    text->end = buffer + kept;
    return true;
}

/* Moves the start of a line to `buffer`, and reads on until a line is whole, unless the file has ended. */
static bool fill(struct text *text, char *buffer, int64_t step_bytes)
{
    size_t kept = (size_t)(text->end - text->next);
    memmove(buffer, text->next, kept);
    text->next = text->whole_end = buffer;
    text->end = buffer + kept;

    while (text->whole_end == text->next) {
        if (text->end - text->next >= text->line_bytes && !lengthen(text))
            return false;
        int64_t got = source_read(text->source, text->end, step_bytes);
        if (got < 0)
            return false;
        if (got == 0) {
            text->unterminated = text->end > text->next && !text->source->partial;
            if (text->unterminated)
                *text->end++ = '\n';
            else
                text->end = text->next;
            text->whole_end = text->end;
            break;
        }
        size_t bytes = unify_line_ends(text, text->end, (size_t)got);
        char *last_line_end = memrchr(text->end, '\n', bytes);
        if (last_line_end)
            text->whole_end = last_line_end + 1;
        text->end += bytes;
    }
    unify_spaces(text);
    memset(text->end, 0, DIGITS_OVERREAD_BYTES);
    return true;
}

bool text_refuse_idle(struct text *text)
{
    return REFUSE_LINE(text, "comments and blanks run on past %d MiB", TEXT_IDLE_BYTES >> 20);
}

static bool has_line(const struct text *text)
{
    return text->next < text->whole_end;
}

static bool refill(struct text *text)
{
    return has_line(text) || text->is_block || fill(text, text->buffer, REFILL_BYTES);
}

bool text_next_unsplit(struct text *text)
{
    text->has_long_lines = true;
    if (!refill(text))
        return false;
    text->line_start = text->next;
    if (has_line(text)) {
        text->next = (char *)rawmemchr(text->next, '\n') + 1;
        text->line++;
    }
    return true;
}

static bool advance(struct text *text, bool plain)
{
    text->field_count = 0;
    for (int64_t start = text->source->offset; text->field_count == 0;) {
        if (!refill(text))
            return false;
        if (!has_line(text))
            return true;
        text->line_start = text->next;
        text->next += text_split(text, text->next, plain) - text->next;
        text->line++;
        if (text->source->offset - start > TEXT_IDLE_BYTES)
            return text_refuse_idle(text);
    }
    return true;
}

bool text_next(struct text *text)
{
    if (!advance(text, false))
        return false;
    if (text->unterminated && text->field_count > 0)
        text->open_line = text->line;
    return true;
}

bool text_next_with_comments(struct text *text)
{
    return advance(text, true);
}

void text_unread(struct text *text)
{
    text->next = text->line_start;
    text->line--;
}

bool text_open_block(struct text *block, const struct text *text, struct source *stand_in)
{
    *block = (struct text){.source = stand_in,
                           .separator = text->separator,
                           .splits_complex = text->splits_complex,
                           .buffer = malloc(TEXT_LINE_BYTES + SPARE_BYTES),
                           .is_block = true};
    return block->buffer != NULL;
}

static int64_t count_lines(const char *at, const char *end)
{
    enum { STRIDE = 240 }; /* so that the count fits a byte, and a vector holds many */
    int64_t count = 0;
    for (; end - at >= STRIDE; at += STRIDE) {
        unsigned char some = 0;
        for (int i = 0; i < STRIDE; i++)
            some += at[i] == '\n';
        count += some;
    }
    for (; at < end; at++)
        count += *at == '\n';
    return count;
}

bool text_take_block(struct text *text, struct text *block)
{
    size_t bytes = (size_t)(text->whole_end - text->next);
    if (bytes > 0)
        memcpy(block->buffer, text->next, bytes + DIGITS_OVERREAD_BYTES);
    else if (!fill(text, block->buffer, BLOCK_BYTES))
        return false;
    block->next = block->buffer;
    block->whole_end = block->end = block->buffer + (text->whole_end - text->next);
    block->line = text->line;
    block->unterminated = text->unterminated;
    text->line += count_lines(block->next, block->end);

    size_t kept = (size_t)(text->end - text->whole_end);
    memmove(text->buffer, text->whole_end, kept);
    text->next = text->whole_end = text->buffer;
    text->end = text->buffer + kept;
    return true;
}

static void keep_first(int64_t *line, int64_t later)
{
    if (*line == 0)
        *line = later;
}

void text_merge_block(struct text *text, const struct text *block)
{
    keep_first(&text->point_line, block->point_line);
    keep_first(&text->comma_line, block->comma_line);
    keep_first(&text->doubtful_comma_line, block->doubtful_comma_line);
    keep_first(&text->open_line, block->open_line);
    for (int kind = 0; kind < WARNING_COUNT; kind++)
        if (*block->source->warnings[kind].message)
            source_warn(text->source, kind, block->source->warnings[kind].line,
                        block->source->warnings[kind].message);
}

bool text_peek(const struct source *source, bool (*test)(struct text *text))
{
    struct source peek;
    struct text text;
    source_peek(&peek, source);
    bool passes = text_open(&text, &peek) && test(&text);
    text_close(&text);
    return passes;
}
