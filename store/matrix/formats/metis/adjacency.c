/* Tells a METIS graph from an edge list. Neither has a signature, but a table's lines are all as wide as its
 * first. A graph whose lines are so too is caught once it has been read, in table.c. */
#include "store/matrix/formats/formats.h"
#include "store/matrix/text/text.h"

#include <string.h>

/* 'vertices edges [code [weights]]', where the code has up to three binary digits. */
static bool read_header(struct text *text, int64_t *vertices, int64_t *edges)
{
    if (!text_next(text) || text->field_count < 2 || text->field_count > 4 || text->quoted)
        return false;
    for (int i = 0; i < text->field_count; i++)
        if (strspn(text->fields[i].start, i == 2 ? "01" : "0123456789") != text->fields[i].length)
            return false;
    return (text->field_count < 3 || text->fields[2].length <= 3) && text_integer(text, 0, "", vertices) &&
           text_integer(text, 1, "", edges);
}

static bool are_vertices(const struct text *text)
{
    for (int i = 0; i < text->field_count && i < TEXT_FIELDS_MAX; i++)
        if (field_is(text->fields[i], "0"))
            return false;
    return text_is_whole_numbers(text);
}

static bool is_adjacency_list(struct text *text)
{
    int64_t vertices, edges, lines = 0;
    if (!read_header(text, &vertices, &edges))
        return false;
    int width = text->field_count;
    int64_t header_line = text->line;
    /* A few triplets below a line of sizes show by a header or a neighbour that METIS would not have. */
    bool is_ragged = false, are_triplets = true;
    bool is_unlike = width == 4 && text->fields[2].length == 1 && !field_is(text->fields[3], "0");
    for (; text_next(text) && text->field_count > 0; lines++) {
        if (!text_is_number(text, 0) || lines == vertices)
            return false;
        is_ragged |= text->field_count != width;
        are_triplets &= text->field_count == 3;
        is_unlike |= width == 2 && !are_vertices(text);
    }
    /* Only blank lines follow in a graph without edges. A line too long for the head is no table's. */
    if (lines == 0)
        return text->source->partial || (edges == 0 && vertices > 0 && text->line - header_line == vertices);
    return (is_ragged || width == 4) &&
           !(are_triplets && is_unlike && (width == 4 || 3 * lines != 2 * edges));
}

bool adjacency_recognise(const struct source *source)
{
    return text_peek(source, is_adjacency_list);
}
