/* How far a training job has come. */
#ifndef SPMV_DAEMON_API_TRAINING_TALLY_H
#define SPMV_DAEMON_API_TRAINING_TALLY_H

#include "store/database/tables/jobs.h"

/* The members of the job's results that count. The first two are where it goes on after an interruption. */
enum tally {
    TALLY_NEXT_UPLOAD,
    TALLY_NEXT_INDEX,
    TALLY_GENERATED,
    TALLY_UPLOADED,
    TALLY_BUSY,
    TALLY_SKIPPED,
    TALLY_WRONG,
    TALLY_CRASHED,
    TALLY_COUNT
};

extern const char *const tally_names[TALLY_COUNT];

int64_t tally_get(const struct job *job, enum tally tally);
void tally_raise(struct job *job, enum tally tally);

#endif
