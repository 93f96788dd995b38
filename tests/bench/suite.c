#include "tests/bench/suite.h"

#include "kernels/base/numbers.h"
#include "profiler/matrices/generate/generate.h"
#include "tests/support/guarded.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct sample_recipe {
    const char *name, *kind;
    double of[PARAMETER_COUNT]; /* zero: the default */
} samples[] = {
    {"stencil", "stencil", {[P_ROWS] = 90000, [P_SYMMETRY] = SYMMETRY_VALUES}},
    {"blocks", "mesh", {[P_ROWS] = 6000, [P_PER_ROW] = 10, [P_UNKNOWNS] = 3}},
    {"power_law", "rmat", {[P_ROWS] = 60000, [P_PER_ROW] = 9, [P_NUMBERING] = NUMBERING_SHUFFLED}},
    {"small_wide", "uniform", {[P_ROWS] = 500, [P_COLS] = 2000, [P_PER_ROW] = 10}},
};

/* From 100 to 10,000 entries, where a call's fixed costs show. */
static const struct sample_recipe tiny_samples[] = {
    {"stencil_100", "stencil", {[P_ROWS] = 25}},
    {"uniform_300", "uniform", {[P_ROWS] = 50, [P_PER_ROW] = 6}},
    {"stencil_1000", "stencil", {[P_ROWS] = 200}},
    {"uniform_1000", "uniform", {[P_ROWS] = 100, [P_PER_ROW] = 10}},
    {"blocks_3000", "mesh", {[P_ROWS] = 150, [P_PER_ROW] = 7, [P_UNKNOWNS] = 3}},
    {"power_law_3000", "rmat", {[P_ROWS] = 512, [P_PER_ROW] = 6}},
    {"stencil_10000", "stencil", {[P_ROWS] = 1600}},
    {"uniform_10000", "uniform", {[P_ROWS] = 1000, [P_PER_ROW] = 10}},
};

static struct member *append(struct suite *suite)
{
    suite->members = reallocarray(suite->members, suite->count + 1, sizeof *suite->members);
    if (!suite->members)
        errx(EXIT_FAILURE, "out of memory");
    return memset(&suite->members[suite->count++], 0, sizeof *suite->members);
}

/* Where a matrix file's extension begins, which that of a compressor may follow. NULL for other files. */
static const char *matrix_extension(const char *name)
{
    const char *extension = strstr(name, ".mtx");
    return extension ? extension : strstr(name, ".petsc");
}

static void add_file(struct suite *suite, const char *path, const char *tier)
{
    struct member *member = append(suite);
    const char *name = basename(path);
    const char *extension = matrix_extension(name);
    snprintf(member->name, sizeof member->name, "%.*s", extension ? (int)(extension - name) : NAME_MAX, name);
    snprintf(member->tier, sizeof member->tier, "%s", tier);
    snprintf(member->path, sizeof member->path, "%s", path);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

typedef bool visitor(struct suite *suite, const char *folder, const char *path, struct error *error);

/* In alphabetical order, without hidden entries. */
static bool visit_folder(struct suite *suite, const char *folder, visitor *visit, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL(error, ERROR_SYSTEM, "%s: %s", folder, strerror(errno));
    bool done = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name) >= PATH_MAX)
            done = FAIL(error, ERROR_SYSTEM, "%s: %s", entries[i]->d_name, strerror(ENAMETOOLONG));
        if (done && entries[i]->d_name[0] != '.')
            done = visit(suite, folder, path, error);
        free(entries[i]);
    }
    free(entries);
    return done;
}

static bool add_if_matrix(struct suite *suite, const char *folder, const char *path, struct error *error)
{
    (void)error;
    if (matrix_extension(basename(path)) && !is_folder(path))
        add_file(suite, path, basename(folder));
    return true;
}

static bool add_if_tier(struct suite *suite, const char *folder, const char *path, struct error *error)
{
    (void)folder;
    bool is_tier = is_folder(path) &&
                   strcmp(basename(path), "complex") != 0; /* complex matrices are made from real ones */
    return !is_tier || visit_folder(suite, path, add_if_matrix, error);
}

bool suite_add_path(struct suite *suite, const char *path, struct error *error)
{
    char folder[PATH_MAX];
    if (!realpath(path, folder))
        return FAIL(error, ERROR_SYSTEM, "%s: %s", path, strerror(errno));
    if (!is_folder(folder)) {
        add_file(suite, path, "file");
        return true;
    }
    if (!visit_folder(suite, folder, add_if_matrix, error) ||
        !visit_folder(suite, folder, add_if_tier, error))
        return false;
    return suite->count > 0 ||
           FAIL(error, ERROR_INVALID, "%s: no *.mtx or *.petsc files in it or in its folders", path);
}

static void add_recipes(struct suite *suite, const char *tier, const struct sample_recipe *recipes,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct member *member = append(suite);
        snprintf(member->tier, sizeof member->tier, "%s", tier);
        snprintf(member->name, sizeof member->name, "%s", recipes[i].name);
        member->recipe = &recipes[i];
    }
}

void suite_add_generated(struct suite *suite)
{
    add_recipes(suite, "generated", samples, COUNT_OF(samples));
    add_recipes(suite, "tiny", tiny_samples, COUNT_OF(tiny_samples));
}

static bool mark_matches(const struct suite *suite, const char *word, bool *marks)
{
    bool is_tier = false;
    for (int i = 0; i < suite->count; i++)
        is_tier |= strcmp(suite->members[i].tier, word) == 0;
    bool found = false;
    for (int i = 0; i < suite->count; i++)
        if (is_tier ? strcmp(suite->members[i].tier, word) == 0 : !!strstr(suite->members[i].name, word))
            found = marks[i] = true;
    return found;
}

bool suite_select(struct suite *suite, char *const *words, int count, struct error *error)
{
    bool *marks = allocate_or_exit(suite->count, sizeof *marks);
    memset(marks, count == 0, suite->count * sizeof *marks);
    bool found = true;
    for (int i = 0; found && i < count; i++)
        found = mark_matches(suite, words[i], marks) ||
                FAIL(error, ERROR_INVALID, "no tier or matrix matches \"%s\"", words[i]);
    int kept = 0;
    for (int i = 0; i < suite->count; i++)
        if (marks[i])
            suite->members[kept++] = suite->members[i];
    suite->count = kept;
    free(marks);
    return found;
}

bool member_read(const struct member *member, struct matrix *matrix, struct error *error)
{
    if (!member->recipe)
        return matrix_read(matrix, member->path, NULL, error);
    struct recipe recipe;
    if (!recipe_start(&recipe, member->recipe->kind, 0, error))
        return false;
    for (int id = 0; id < PARAMETER_COUNT; id++)
        if (member->recipe->of[id] != 0)
            recipe.of[id] = member->recipe->of[id];
    *matrix = (struct matrix){.format = "generated"};
    return generate_matrix(&matrix->csr, &recipe, error);
}
