/* One layer of compression, or UTF-16. Every byte of its input is accounted for: by a stream whose checksum
 * is right, or as zeros that pad it. */
#ifndef SPMV_STORE_MATRIX_SOURCE_DECODER_H
#define SPMV_STORE_MATRIX_SOURCE_DECODER_H

#include "store/matrix/source/source.h"

/* Whether the source's head has the signature of one. */
bool decoder_is_needed(const struct source *source);

/* Lays a new source->decoder over what the head came from. The head is its first input. */
bool decoder_push(struct source *source);

/* Like read(2), but a failure sets the source's error. */
ssize_t decoder_read(struct decoder *decoder, void *buffer, size_t bytes);

/* Frees those below it too. Accepts NULL. */
void decoder_free(struct decoder *decoder);

#endif
