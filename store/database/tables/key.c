#include "store/database/tables/key.h"

#include "profiler/core/features/features.h"

struct measurement_key measurement_key_of(const struct request *request, struct domain_count span)
{
    struct measurement_key key = {
        .fingerprint = request->fingerprint,
        .feature_version = FEATURE_VERSION,
        .value_type = request->traits.value_type,
        .threads = request->share.threads,
        .ranks = request->share.ranks,
        .isas = request->share.isas,
        .span = span,
    };
    request_name_operation(request, key.operation);
    return key;
}

void sql_bind_key(struct statement *statement, const struct measurement_key *key)
{
    sql_bind_integer(statement, ":machine", key->machine_id);
    sql_bind_integer(statement, ":user", key->user_id);
    sql_bind_integer(statement, ":fingerprint", (int64_t)key->fingerprint);
    sql_bind_integer(statement, ":feature_version", key->feature_version);
    sql_bind_text(statement, ":value_type", value_type_name(key->value_type));
    sql_bind_text(statement, ":operation", key->operation);
    sql_bind_integer(statement, ":share_threads", key->threads);
    sql_bind_integer(statement, ":ranks", key->ranks);
    sql_bind_integer(statement, ":isas", key->isas);
    sql_bind_integer(statement, ":cache_domains", key->span.cache_domains);
    sql_bind_integer(statement, ":numa_domains", key->span.numa_domains);
}
