/* The one form of a route that lists a caller's own records: searched, paged, and as JSON or CSV. */
#ifndef SPMV_DAEMON_SERVICE_LISTING_H
#define SPMV_DAEMON_SERVICE_LISTING_H

#include "daemon/http/router.h"
#include "store/database/page.h"

enum { LISTING_LIMIT_DEFAULT = 50, LISTING_LIMIT_MAX = 1000 };

extern const struct option_spec search_parameter, limit_parameter, offset_parameter, format_parameter;

#define LISTING_PARAMETERS &search_parameter, &limit_parameter, &offset_parameter, &format_parameter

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
