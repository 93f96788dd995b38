/* What to generate. Help, validation and the names of matrices follow from the two tables here. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_RECIPE_H
#define SPMV_PROFILER_MATRICES_GENERATE_RECIPE_H

#include "profiler/matrices/generate/pattern.h"

#include <stddef.h>

/* Indexes parameter_table, which says what each means. */
enum parameter_id {
    P_ROWS,
    P_COLS,
    P_PER_ROW,
    P_VARIATION,
    P_SETTING,
    P_A,
    P_B,
    P_C,
    P_DIMENSIONS,
    P_POINTS,
    P_BOUNDARY,
    P_ORDER,
    P_FILL,
    P_BANDWIDTH,
    P_FAR,
    P_SKEW,
    P_GROUP,
    P_SHARED,
    P_RUN,
    P_EMPTY,
    P_CONSTRAINTS,
    P_STATES,
    P_DENSITY,
    P_PROFILE,
    P_DEPTH,
    P_FIBRE_DENSITY,
    P_FIBRE_VARIATION,
    /* Every matrix has the rest. */
    P_RAILS,
    P_RAIL_FILL,
    P_STRAYS,
    P_DIAGONAL,
    P_SYMMETRY,
    P_TRANSPOSE,
    P_NUMBERING,
    P_WINDOW,
    P_UNKNOWNS,
    P_MIXED,
    P_HOLES,
    P_VALUES,
    P_DISTINCT,
    P_DOMINANT,
    P_DEFINITE,
    PARAMETER_COUNT,
    FIRST_FINISHING_PARAMETER = P_RAILS
};

/* In the order of their words. */
enum { BOUNDARY_OPEN, BOUNDARY_FIXED, BOUNDARY_PERIODIC };
enum { DIAGONAL_NATURAL, DIAGONAL_FULL, DIAGONAL_EMPTY };
enum { SYMMETRY_NATURAL, SYMMETRY_PATTERN, SYMMETRY_VALUES };
enum {
    NUMBERING_NATURAL,
    NUMBERING_JUMBLED,
    NUMBERING_FRONT,
    NUMBERING_PATCHES,
    NUMBERING_REFINED,
    NUMBERING_SHUFFLED
};
enum {
    VALUES_RANDOM,
    VALUES_ONES,
    VALUES_SIGNS,
    VALUES_COUNTS,
    VALUES_CONSTANT,
    VALUES_FEW,
    VALUES_THOUSANDS,
    VALUES_FLOATS,
    VALUES_STOCHASTIC
};
enum { RMAT_SETTINGS = 6 };

enum parameter_type { PARAMETER_WHOLE, PARAMETER_REAL, PARAMETER_WORD, PARAMETER_FLAG };

struct parameter {
    const char *name, *help;
    enum parameter_type type;
    int64_t least, most;      /* of a number, both included */
    const char *const *words; /* ending with NULL; the value is an index */
    double preset;            /* of a finishing parameter, unless the kind has its own */
};

extern const struct parameter parameter_table[PARAMETER_COUNT];

struct preset {
    bool taken;
    double value; /* NaN: it follows from the others */
};

struct recipe {
    const struct generator *generator;
    uint64_t seed;
    double of[PARAMETER_COUNT];
};

typedef bool pattern_step(struct pattern *pattern, const struct recipe *recipe, struct error *error);
typedef bool recipe_checker(const struct recipe *recipe, struct error *error);

struct generator {
    const char *name, *summary;
    pattern_step *make;    /* NULL: a tensor */
    recipe_checker *check; /* may be NULL */
    struct preset presets[PARAMETER_COUNT];
};

/* Ends with a kind that has no name. */
extern const struct generator generator_table[];

bool generator_takes(const struct generator *generator, enum parameter_id id);

/* With that kind's defaults. */
bool recipe_start(struct recipe *recipe, const char *kind, uint64_t seed, struct error *error);

/* Fails if the kind has no such parameter. */
bool recipe_set(struct recipe *recipe, enum parameter_id id, double value, struct error *error);

/* Refuses what is out of range, contradictory or too large, without generating anything. */
bool recipe_check(const struct recipe *recipe, struct error *error);

/* Refuses a checked recipe that clearly needs more memory than is free. */
bool recipe_check_memory(const struct recipe *recipe, struct error *error);

/* The kind and what differs from its defaults, such as "stencil rows=1000 points=9". */
void recipe_describe(const struct recipe *recipe, char *text, size_t size);

/* A parameter's value, as it is typed. */
void parameter_format(enum parameter_id id, double value, char *text, size_t size);

static inline int64_t recipe_whole(const struct recipe *recipe, enum parameter_id id)
{
    return (int64_t)recipe->of[id];
}

int64_t recipe_cols(const struct recipe *recipe);

/* One of SYMMETRY_*, which definiteness raises. */
int recipe_symmetry(const struct recipe *recipe);

/* Whether the diagonal must be full. */
bool recipe_needs_diagonal(const struct recipe *recipe);

/* The entries for a row to list, off the diagonal, so that it has P_PER_ROW once the matrix is finished. */
double recipe_links(const struct recipe *recipe);

/* A seed for each step, so that steps are independent. */
enum step {
    STEP_PATTERN,
    STEP_LAYOUT,
    STEP_EXTRAS,
    STEP_RAILS,
    STEP_NUMBERING,
    STEP_SIZES,
    STEP_HOLES,
    STEP_VALUES
};
uint64_t recipe_seed(const struct recipe *recipe, enum step step);

#endif
