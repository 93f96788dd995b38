/* The tables, as the steps that build them. */
#ifndef SPMV_STORE_DATABASE_SCHEMA_H
#define SPMV_STORE_DATABASE_SCHEMA_H

#include "profiler/text/embedded.h"
#include "store/database/sql.h"

enum { SCHEMA_APPLICATION_ID = 0x53504d56 }; /* "SPMV" */

enum { SCHEMA_FIRST_VERSION = 7 };

/* The files of steps/. The first creates that version, and each later one takes it one further. A released
 * step is never edited: a change is a new step. */
extern const struct embedded_file schema_steps[];

int schema_version(void);

#define SCHEMA_MOVE_ASIDE "; move it aside, or name another folder with --state"

/* 0 for an empty file. A foreign, unreleased or newer one is ERROR_INVALID. */
bool schema_read_version(sqlite3 *connection, int newest, int *version, struct error *error);

/* Applies the steps that the file lacks, all or none. Refuses a foreign or newer file without writing. */
bool schema_migrate(sqlite3 *connection, const struct embedded_file *steps, int version, struct error *error);

#endif
