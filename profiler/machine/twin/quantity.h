/* A number that says where it comes from, or why there is none. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_QUANTITY_H
#define SPMV_PROFILER_MACHINE_TWIN_QUANTITY_H

#include <jansson.h>
#include <stdbool.h>

enum basis {
    BASIS_ABSENT,
    BASIS_MEASURED,
    BASIS_SIMULATED,
    BASIS_ESTIMATED,
    BASIS_STATED, /* by the system, a data sheet or an override */
    BASIS_COUNT,
};

extern const char *const basis_names[BASIS_COUNT];

/* Zeroed, it is absent. */
struct quantity {
    double value;
    enum basis basis;
    const char *reason; /* why it is absent; borrowed */
};

static inline struct quantity quantity_of(double value, enum basis basis)
{
    return (struct quantity){.value = value, .basis = basis};
}

static inline struct quantity quantity_absent(const char *reason)
{
    return (struct quantity){.reason = reason};
}

static inline bool quantity_is_known(struct quantity quantity)
{
    return quantity.basis != BASIS_ABSENT;
}

/* {"value", "basis"}, or {"value": null, "basis": "absent", "reason"}. */
json_t *quantity_to_json(struct quantity quantity);

/* Absent unless it is of that form. The reason is borrowed from `json`. */
struct quantity quantity_from_json(const json_t *json);

#endif
