#include "tests/daemon/example.h"
#include "kernels/families/csr/csr_format.h"

#include "profiler/core/features/features.h"

struct request example_request(void)
{
    struct request request = {
        .fingerprint = UINT64_C(0xfedcba9876543210),
        .share = {.threads = 4, .ranks = 2, .isas = isa_detect(), .cpus = "0-2,8"},
        .calls = 12345,
        .max_extra_bytes = INT64_C(1) << 40,
    };
    features_assume(&request.traits, 100000, 100000, 700001, VALUE_F32);
    return request;
}

struct timing example_timing(int threads, double seconds)
{
    struct timing timing = {.variant = csr_plain, .threads = threads, .seconds = seconds};
    timing.revision = variant_revision(&timing.variant);
    return timing;
}
