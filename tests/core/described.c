#include "tests/core/described.h"

#include "tests/support/validate.h"

#include <math.h>
#include <string.h>

struct described describe(struct csr a, int threads, int64_t calls)
{
    struct described found = {0};
    struct error error;
    if (!csr_validate(&a, threads, &error) ||
        !features_extract(&a, threads, calls, NULL, &found.traits, &found.fingerprint, &error))
        fail_msg("%s", error.message);
    return found;
}

struct described describe_specimen(const struct specimen *specimen)
{
    struct sealed sealed = specimen_seal(specimen, (struct array_layout){0});
    struct described found = describe(sealed.csr, 2, FEATURES_THOROUGH);
    sealed_free(&sealed);
    return found;
}

struct described describe_generated(const char *structure, enum value_class value_class)
{
    struct specimen specimen = specimen_generate(structure_named(structure), value_class, VALUE_F64, 1);
    struct described found = describe_specimen(&specimen);
    specimen_free(&specimen);
    return found;
}

void assert_feature(struct described matrix, const char *name, double expected)
{
    for (size_t i = 0; i < feature_count; i++) {
        double found = feature_get(&matrix.traits, &feature_table[i]);
        if (strcmp(feature_table[i].name, name) != 0)
            continue;
        if (!(fabs(found - expected) <= 1e-9 * expected))
            fail_msg("%s is %.17g and not %.17g", name, found, expected);
        return;
    }
    fail_msg("no feature is named %s", name);
}
