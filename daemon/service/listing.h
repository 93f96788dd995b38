/* The one form of a route that lists a caller's own records: searched, paged, and as JSON or CSV. */
#ifndef SPMV_DAEMON_SERVICE_LISTING_H
#define SPMV_DAEMON_SERVICE_LISTING_H

#include "daemon/http/router.h"
#include "store/database/page.h"

enum { LISTING_LIMIT_DEFAULT = 50, LISTING_LIMIT_MAX = 1000 };

/* clang-format off */
#define LISTING_PARAMETERS                                                                                   \
    {"search", PARAMETER_TEXT, 0},                                                                           \
    {"limit", PARAMETER_COUNT, LISTING_LIMIT_MAX},                                                           \
    {"offset", PARAMETER_COUNT, INT64_MAX},                                                                  \
    {"format", PARAMETER_TEXT, 0}
/* clang-format on */

/* Just those. */
extern const struct parameter listing_parameters[];

struct listing {
    const char *member;    /* of the answer, beside "total" and "offset" */
    const char *file_name; /* of the CSV */
    const struct page_query *query;
};

/* `subject` is the query's :subject. */
struct reply reply_listing(const struct call *call, const struct listing *listing, int64_t subject);

/* The caller's one record whose id is in the path and is the query's :subject. `what` names its kind. */
struct reply reply_record(const struct call *call, const struct page_query *query, const char *what);

#endif
