/* A daemon's model, for people. */
#ifndef SPMV_CLIENT_COMMAND_LEARN_MODEL_H
#define SPMV_CLIENT_COMMAND_LEARN_MODEL_H

#include <jansson.h>
#include <stdbool.h>

/* From an object with "version" and "summary". */
void model_print(const json_t *model, bool served);

/* A line for each selector that a validation had to leave out. */
void print_not_fitted(const json_t *validation);

#endif
