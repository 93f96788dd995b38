/* The first line of a METIS graph, "vertices edges [fmt [ncon]]". */
#ifndef SPMV_STORE_MATRIX_FORMATS_METIS_HEADER_H
#define SPMV_STORE_MATRIX_FORMATS_METIS_HEADER_H

#include "store/matrix/text/records.h"

struct metis_header {
    int64_t vertices, edges;
    int64_t vertex_numbers; /* that start each line: its size and weights */
    bool edge_weights;
};

/* Returns NULL, or what is wrong with the line. */
const char *metis_parse_header(struct text_span line, struct metis_header *header);

#endif
