/* The matrices that each user has asked about, and the advice that they were given. */
#ifndef SPMV_STORE_DATABASE_TABLES_HISTORY_H
#define SPMV_STORE_DATABASE_TABLES_HISTORY_H

#include "profiler/core/cost/advice.h"
#include "store/database/page.h"

enum {
    DECISION_NAME_BYTES = 256,
    DECISION_CHOICES = 4,
    DECISION_FOLD_SECONDS = 3600, /* a repeat within this time of the last is the same decision */
};

struct decision {
    int64_t user_id;
    char name[DECISION_NAME_BYTES], machine[DECISION_NAME_BYTES];
    int64_t model;
    struct request request;
    bool has_features; /* or else they were assumed from the shape */
    int choice_count;
    struct choice choices[DECISION_CHOICES];
    double baseline_seconds;

    uint64_t digest;
    double first_seen, last_seen; /* seconds since 1970 */
    int64_t requests;
};

/* The same for repeats: one user's equal requests with equal answers. */
uint64_t decision_digest(const struct decision *decision);

bool database_save_decisions(struct database *database, struct decision *const *decisions, int count,
                             struct error *error);

/* Their subjects are the machine whose timings count, the matrix or 0 for all, and the decision. */
extern const struct page_query matrices_query, decisions_query, decision_query;

#endif
