/* One part of a Boeing file's body: a known count of numbers that starts on a line of its own. */
#ifndef SPMV_STORE_MATRIX_FORMATS_BOEING_SECTION_H
#define SPMV_STORE_MATRIX_FORMATS_BOEING_SECTION_H

#include "store/matrix/formats/boeing/header.h"

struct section {
    struct text *text;
    const struct boeing_header *header;
    enum boeing_part part;
    int64_t taken, lines;
    bool irregular;        /* some line had more or fewer numbers than the format says */
    bool free_form;        /* some line did not follow the format's columns, and was split at blanks */
    bool flush_right;      /* the first line's last number ended where its field does */
    int64_t rescaled_line; /* the first with an implied point or scale, or 0 */

    /* The present line: its fields if it was cut, else what is left of it. */
    int next_field, field_count;
    struct text_span fields[FORTRAN_FIELDS_MAX], rest;
};

/* `text` is on the section's first line. */
void section_start(struct section *section, struct text *text, const struct boeing_header *header,
                   enum boeing_part part);

bool section_integer(struct section *section, int64_t *value);
bool section_real(struct section *section, double *value);

/* Call when all its numbers are taken. Leaves `text` on the line after it. */
bool section_finish(struct section *section);

#endif
