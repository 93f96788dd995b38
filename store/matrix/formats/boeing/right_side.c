/* The right-hand side that a Harwell-Boeing file may hold after its matrix. */
#include "store/matrix/formats/boeing/boeing.h"
#include "store/matrix/formats/formats.h"

#include <stdlib.h>

static bool check_header(struct source *source, const struct boeing_header *header)
{
    if (!header->right_sides_line)
        return REFUSE(source, WHOLE_FILE, "this Boeing file has a matrix, but no right-hand side");
    if (header->fields[BOEING_RIGHT_SIDE] == 0)
        return REFUSE(source, header->right_sides_line,
                      "'%s': only a single right-hand side of type F, with its Fortran format, is read",
                      header->right_sides_quote);
    return source_afford(source, header->size_line,
                         (double)header->fields[BOEING_RIGHT_SIDE] * sizeof(double));
}

/* Passes over the numbers if `values` is NULL. */
static bool read_part(struct text *text, const struct boeing_header *header, enum boeing_part part,
                      double *values)
{
    struct section section;
    section_start(&section, text, header, part);
    int64_t integer;
    double real;
    for (int64_t i = 0; i < header->fields[part]; i++)
        if (!(part < BOEING_VALUES ? section_integer(&section, &integer)
                                   : section_real(&section, values ? &values[i] : &real)))
            return false;
    return section_finish(&section);
}

bool boeing_read_right_side(struct source *source, struct vector *vector)
{
    struct text text;
    struct boeing_header header = {0};
    bool ok = text_open(&text, source) && boeing_header_read(&text, &header) && check_header(source, &header);
    if (ok) {
        *vector = (struct vector){header.rows, header.value_parts == 2,
                                  calloc((size_t)header.fields[BOEING_RIGHT_SIDE], sizeof(double))};
        ok = vector->values || OUT_OF_MEMORY(source);
    }
    for (enum boeing_part part = 0; ok && part < BOEING_PARTS; part++)
        ok = read_part(&text, &header, part, part == BOEING_RIGHT_SIDE ? vector->values : NULL);
    text_close(&text);
    return ok && source_finish(source);
}
