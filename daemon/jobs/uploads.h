/* Files for jobs, in the state folder. An upload is checked as it arrives, and waits in uploads/ beside its
 * description until a job claims it and moves it to job/. A description is the answer of POST /v1/uploads. */
#ifndef SPMV_DAEMON_JOBS_UPLOADS_H
#define SPMV_DAEMON_JOBS_UPLOADS_H

#include "kernels/base/error.h"

#include <jansson.h>
#include <stdint.h>
#include <sys/types.h>

enum { UPLOAD_ID_DIGITS = 16 };

/* After removing those that have waited for a day. */
int64_t uploads_waiting_bytes(const char *state_folder);

/* Copies the file `body`, to wait beside its description. */
bool upload_keep(const char *state_folder, int body, const json_t *upload, struct error *error);

/* The description of an upload of this user's that is waiting. */
json_t *upload_look_up(const char *state_folder, uid_t user, const char *id, struct error *error);

/* Removes one that is waiting. */
void upload_remove(const char *state_folder, const char *id);

/* The descriptions for an array of ids, which may be NULL. Each must be this user's, and still waiting. */
json_t *uploads_look_up(const char *state_folder, uid_t user, const json_t *ids, struct error *error);

/* For a new job. What the job before it had left is removed. */
bool uploads_claim(const char *state_folder, const json_t *uploads, struct error *error);

/* A descriptor for a claimed upload, or -1. */
int upload_open(const char *state_folder, const json_t *upload, struct error *error);

/* Removes claimed uploads, if they are still there. */
void upload_release(const char *state_folder, const json_t *upload);
void uploads_release(const char *state_folder, const json_t *uploads);

/* Removes every upload that is waiting. */
void uploads_sweep(const char *state_folder);

bool upload_is_model(const json_t *upload);

#endif
