/* Twins from files: data sheets that people write, twins that were saved, and the shipped examples. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_SHEET_H
#define SPMV_PROFILER_MACHINE_TWIN_SHEET_H

#include "profiler/machine/twin/twin.h"

/* Each of these leaves a twin to free, even after a failure. */

/* What a sheet leaves out is estimated. */
bool twin_from_sheet(const json_t *sheet, struct twin *twin, struct error *error);

/* A data sheet, or what twin_to_json gave on any host. It never passes for this host, and always has a
 * topology. `name` serves if the document has none. */
bool twin_import(const json_t *json, const char *name, struct twin *twin, struct error *error);

/* The same from the text of a file. */
bool twin_import_text(const char *text, size_t bytes, const char *name, struct twin *twin,
                      struct error *error);

/* Makes what was a host's own twin a stored one. */
void twin_detach(struct twin *twin);

/* A twin that is no real machine's has a key of its name. */
void twin_rename(struct twin *twin, const char *name);

/* Appends each shipped example in brief, in the manner of with_element. */
json_t *with_examples(json_t *list);

/* Fails with ERROR_NOT_APPLICABLE if there is none of that name. */
bool twin_example(const char *name, struct twin *twin, struct error *error);

/* Whether a twin may be stored as `name`. Fails with ERROR_INVALID for a malformed name, and with
 * ERROR_NOT_APPLICABLE for one that is reserved or an example's. */
bool twin_name_check(const char *name, struct error *error);

/* A host's twins from before its hardware changed are named by this and a number. */
#define TWIN_EARLIER_PREFIX "earlier-"

/* The instruction sets of a processor whose widest has this name. */
bool isas_up_to(const char *name, isa_set *isas, struct error *error);

#endif
