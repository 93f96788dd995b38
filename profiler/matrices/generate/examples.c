#include "profiler/matrices/generate/examples.h"

#include "profiler/matrices/generate/generate.h"

#include <string.h>

struct example_setting {
    enum parameter_id id;
    double value; /* 0 ends a list */
};

#define SETTINGS(...) ((const struct example_setting[]){__VA_ARGS__, {0}})

/* Each has about a million entries, so that it crosses an SSH tunnel in seconds. */
const struct example example_table[] = {
    {"stencil", "Poisson stencil", "Seven points on a 3D grid", "stencil",
     SETTINGS({P_ROWS, 125000}, {P_POINTS, 7})},
    {"elasticity", "Elasticity", "A mesh with three unknowns a node", "mesh",
     SETTINGS({P_ROWS, 24000}, {P_UNKNOWNS, 3})},
    {"shuffled-mesh", "Shuffled mesh", "A 2D mesh, numbered at random", "mesh",
     SETTINGS({P_ROWS, 200000}, {P_PER_ROW, 7}, {P_DIMENSIONS, 2}, {P_NUMBERING, NUMBERING_SHUFFLED})},
    {"power-law", "Power law", "A graph with a few very long rows", "rmat",
     SETTINGS({P_ROWS, 131072}, {P_PER_ROW, 8})},
    {"circuit", "Circuit", "Short rows and dense supply rails", "circuit", SETTINGS({P_ROWS, 150000})},
    {0},
};

const struct example *example_find(const char *name)
{
    for (const struct example *example = example_table; example->name; example++)
        if (strcmp(example->name, name) == 0)
            return example;
    return NULL;
}

bool example_generate(struct csr *a, const struct example *example, struct error *error)
{
    *a = (struct csr){0};
    struct recipe recipe;
    bool valid = recipe_start(&recipe, example->kind, 0, error);
    for (const struct example_setting *setting = example->settings; valid && setting->value; setting++)
        valid = recipe_set(&recipe, setting->id, setting->value, error);
    return valid && recipe_check(&recipe, error) && generate_matrix(a, &recipe, error);
}
