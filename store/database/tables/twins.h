/* Twins, each under its row of the machines: those that this daemon probed, and those stored by name. */
#ifndef SPMV_STORE_DATABASE_TABLES_TWINS_H
#define SPMV_STORE_DATABASE_TABLES_TWINS_H

#include "profiler/machine/twin/twin.h"
#include "store/database/database.h"

enum { NAMED_TWINS_MAX = 256 };

struct twin_row {
    int64_t machine_id; /* with a name, it matters only in saving */
    const char *name;   /* NULL for the twin that this daemon probed on that machine */
};

/* Replaces any twin of that row, and says whether there was one. Fails with ERROR_NOT_APPLICABLE if too many
 * have names. */
bool database_save_twin(struct database *database, struct twin_row row, const struct twin *twin,
                        bool *replaced, struct error *error);

/* Fails with ERROR_NOT_APPLICABLE if there is none. Free the twin in any case. */
bool database_load_twin(struct database *database, struct twin_row row, struct twin *twin,
                        struct error *error);

/* Likewise if there is none. */
bool database_delete_twin(struct database *database, struct twin_row row, struct error *error);

/* Shows `visit` each twin without its curves and topology: the probed ones, then the others by name. One that
 * cannot be read is passed over. */
typedef void twin_visitor(void *context, struct twin_row row, struct twin *twin);
bool database_visit_twins(struct database *database, twin_visitor *visit, void *context, struct error *error);

#endif
