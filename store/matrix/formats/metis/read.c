/* A METIS graph, as its adjacency matrix. Line i lists the neighbours of vertex i, counting from 1, so each
 * edge appears twice. The sizes and weights of vertices are no part of the matrix. */
#include "profiler/text/number.h"
#include "store/matrix/assemble/assemble.h"
#include "store/matrix/formats/formats.h"
#include "store/matrix/formats/metis/header.h"

#include <inttypes.h>
#include <math.h>

struct metis {
    struct source *source;
    struct records records;
    struct metis_header header;
    int64_t header_line;
    bool has_comments; /* among the vertices, whose lines then cannot be worked out */
    struct draft draft;
    int64_t arcs, loops;
};

static bool read_header(struct metis *metis)
{
    struct source *source = metis->source;
    struct metis_header *header = &metis->header;
    if (!records_next_filled(&metis->records))
        return false;
    int64_t line = metis->header_line = metis->records.line;
    const char *fault = metis_parse_header(metis->records.text, header);
    if (fault)
        return REFUSE(source, line, "%s", fault);
    return source_check_promise(source, line, header->edges, "edges", 2 * (double)header->edges) &&
           source_afford(
               source, line,
               draft_bytes(header->vertices, header->vertices, 2 * (double)header->edges, VALUE_F64)) &&
           draft_create(&metis->draft, source, header->vertices, header->vertices, 2 * header->edges,
                        VALUE_F64);
}

static bool take_word(struct text_span *rest, struct text_span *word)
{
    return span_take_word(rest, word) && *word->start != '%' && *word->start != '#';
}

/* METIS itself has only whole weights, but programs that borrow its format write any number. */
static bool read_weight(struct metis *metis, struct text_span *rest, const char *what, double *weight)
{
    struct text_span word;
    char quote[QUOTE_BYTES];
    int64_t line = metis->records.line;
    if (!take_word(rest, &word))
        return REFUSE(metis->source, line, "the line ends where fmt calls for %s", what);
    enum number_form form = number_parse(word.start, (size_t)span_length(word), weight);
    if (form == NUMBER_COMMA)
        source_warn(metis->source, WARNING_DECIMAL_COMMA, line, "commas are read as decimal points");
    if (form == NUMBER_DOUBTFUL_COMMA)
        return REFUSE(metis->source, line,
                      "the comma in '%s' could mark decimals or thousands; use a point, or no comma",
                      span_quote(word, quote));
    return (form != NUMBER_INVALID && form != NUMBER_TOO_LARGE) ||
           REFUSE(metis->source, line, "'%s' is not a number in double precision", span_quote(word, quote));
}

static bool read_vertex(struct metis *metis, int64_t vertex)
{
    const struct metis_header *header = &metis->header;
    struct text_span rest = metis->records.text, word;
    int64_t line = metis->records.line, neighbour;
    double weight = 1, ignored;
    char quote[QUOTE_BYTES];
    for (int64_t i = 0; i < header->vertex_numbers; i++)
        if (!read_weight(metis, &rest, "the size or a weight of the vertex", &ignored))
            return false;
    while (take_word(&rest, &word)) {
        if (!span_integer(word, &neighbour) || neighbour < 1 || neighbour > header->vertices)
            return REFUSE(metis->source, line, "the neighbour '%s' is not a vertex from 1 to %" PRId64,
                          span_quote(word, quote), header->vertices);
        if (header->edge_weights && !read_weight(metis, &rest, "the weight of an edge", &weight))
            return false;
        if (metis->arcs == 2 * header->edges)
            return REFUSE(metis->source, line,
                          "the lines list more than the %" PRId64 " edges that the header has",
                          header->edges);
        if (neighbour - 1 == vertex && metis->loops++ == 0)
            source_warn(metis->source, WARNING_SELF_LOOP, line,
                        "a METIS graph should have no loops; this one is kept on the diagonal");
        index_set(metis->draft.col_idx, metis->draft.wide, metis->arcs, neighbour - 1);
        metis->draft.values[metis->arcs++] = weight;
    }
    if (metis->records.unterminated && header->edge_weights)
        source_warn(metis->source, WARNING_OPEN_LINE, line,
                    "the last line has no line end; if the file was cut short, its last number is wrong");
    return true;
}

/* A loop is listed once, and may have been counted as an edge or as half of one. */
static bool has_all_edges(const struct metis *metis)
{
    return metis->arcs == 2 * metis->header.edges || metis->arcs + metis->loops == 2 * metis->header.edges;
}

static bool read_vertices(struct metis *metis)
{
    const struct metis_header *header = &metis->header;
    struct records *records = &metis->records;
    for (int64_t vertex = 0; vertex < header->vertices; vertex++) {
        if (!records->ended && !records_next_uncommented(records))
            return false;
        metis->has_comments |= !records->ended && records->line != metis->header_line + 1 + vertex;
        /* Editors strip empty lines from the end of a file. */
        if (records->ended && (!has_all_edges(metis) || header->vertex_numbers > 0))
            return REFUSE(metis->source, records->line,
                          "the file ends after %" PRId64 " of its %" PRId64 " vertices", vertex,
                          header->vertices);
        if (records->ended)
            source_warn(metis->source, WARNING_MISSING_VERTICES, records->line,
                        "the file ends early, but with every edge; the other vertices are isolated");
        else if (!read_vertex(metis, vertex))
            return false;
        index_set(metis->draft.row_ptr, metis->draft.wide, vertex + 1, metis->arcs);
    }
    if (!records_next_filled(records))
        return false;
    if (!records->ended)
        return REFUSE(metis->source, records->line,
                      "the file goes on after its %" PRId64 " vertices; an empty line counts as one",
                      header->vertices);
    return has_all_edges(metis) ||
           REFUSE(metis->source, metis->header_line,
                  "%" PRId64 " edges should make %" PRId64 " neighbours, but the lines list %" PRId64,
                  header->edges, 2 * header->edges, metis->arcs);
}

/* A line that is lost or added shifts every later vertex, and this is what shows it. */
static bool check_undirected(const struct metis *metis, const struct csr *a)
{
    for (int64_t row = 0; row < a->rows; row++) {
        int64_t line = metis->has_comments ? WHOLE_FILE : metis->header_line + 1 + row;
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            int64_t col = csr_col(a, entry), facing = find_entry(a, col, row);
            if (facing < 0)
                return REFUSE(metis->source, line,
                              "vertex %" PRId64 " lists %" PRId64 ", which does not list it in turn", row + 1,
                              col + 1);
            if (islessgreater(csr_value(a, facing), csr_value(a, entry)))
                source_warn(metis->source, WARNING_UNEQUAL_WEIGHTS, line,
                            "an edge weighs differently at its two ends; each is kept as written");
        }
    }
    if (a->nnz < metis->arcs)
        source_warn(metis->source, WARNING_REPEATED_EDGE, WHOLE_FILE,
                    "some edges are repeated; their weights are added");
    return true;
}

bool metis_read(struct source *source, struct matrix *matrix)
{
    struct metis metis = {.source = source};
    bool ok = records_open(&metis.records, source) && read_header(&metis) && read_vertices(&metis) &&
              draft_finish(&metis.draft, source, matrix) && check_undirected(&metis, &matrix->csr);
    records_close(&metis.records);
    draft_free(&metis.draft);
    return ok;
}
