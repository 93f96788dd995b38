#include "store/matrix/formats/metis/header.h"

#include "kernels/base/numbers.h"
#include "store/files/file.h"
#include "store/matrix/formats/formats.h"

enum { HEADER_WORDS_MAX = 4 };

/* The digits of fmt say whether there are vertex sizes, vertex weights and edge weights. */
const char *metis_parse_header(struct text_span line, struct metis_header *header)
{
    static const char usage[] = "the first line should be 'vertices edges [fmt [ncon]]', in whole numbers";
    int64_t numbers[HEADER_WORDS_MAX] = {0};
    *header = (struct metis_header){0};
    int words = 0;
    for (struct text_span word; span_take_word(&line, &word) && *word.start != '%'; words++)
        if (words == HEADER_WORDS_MAX || !span_integer(word, &numbers[words]) || numbers[words] < 0 ||
            numbers[words] > SIDE_MAX)
            return usage;
    int64_t fmt = numbers[2], ncon = numbers[3];
    if (words < 2)
        return usage;
    if (fmt % 10 > 1 || fmt / 10 % 10 > 1 || fmt / 100 > 1)
        return "fmt should be up to three digits, each 0 or 1";
    if (ncon > 0 && fmt / 10 % 10 == 0)
        return "ncon counts vertex weights, but fmt says that there are none";
    header->vertices = numbers[0];
    header->edges = numbers[1];
    header->vertex_numbers = fmt / 100 + fmt / 10 % 10 * max64(ncon, 1);
    header->edge_weights = fmt % 10;
    return NULL;
}

static bool is_named_as_graph(const struct source *source)
{
    return file_has_extension(source->name, ".graph") || file_has_extension(source->name, ".mgraph") ||
           file_has_extension(source->name, ".metis");
}

/* A graph such as a ring has lines that are all as wide as its first, like a table. Then only the file's name
 * or the comment that our writer puts first can tell. */
static bool says_that_it_is_a_graph(struct records *records)
{
    static const char mark[] = "% METIS graph";
    if (!records_next(records) || records->ended)
        return false;
    if (strncmp(records->text.start, mark, strlen(mark)) == 0)
        return true;
    text_unread(&records->lines);
    struct metis_header header;
    return is_named_as_graph(records->source) && records_next_filled(records) &&
           !metis_parse_header(records->text, &header) && header.vertices > 0 &&
           header.edges >= header.vertices / 2;
}

bool metis_recognise(const struct source *source)
{
    struct source peek;
    struct records records;
    source_peek(&peek, source);
    bool found = records_open(&records, &peek) && says_that_it_is_a_graph(&records);
    records_close(&records);
    return found || adjacency_recognise(source);
}
