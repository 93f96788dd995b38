#include "profiler/learn/papers/attributes.h"

#include "profiler/json/fields.h"

#include <math.h>
#include <string.h>

/* Gives zero a logarithm. It is below the density of most matrices. */
static const double least_value = 1e-7;

enum { THREADS, ROWS, COLS, NNZ, CACHE_PRESSURE, CONTEXT_COUNT };

/* An id is a row of this table, or CONTEXT_COUNT more than a row of the feature table. */
static const struct {
    const char *name;
    unsigned sources;
} context_table[CONTEXT_COUNT] = {
    [THREADS] = {"threads", ~0U},
    [ROWS] = {"rows", FROM_KERNELS},
    [COLS] = {"cols", FROM_KERNELS},
    [NNZ] = {"nnz", FROM_KERNELS},
    [CACHE_PRESSURE] = {"cache_pressure", FROM_KERNELS | FROM_ELAFROU | FROM_SPARCITY},
};

static int id_count(void)
{
    return CONTEXT_COUNT + (int)feature_count;
}

static const char *name_of(int id)
{
    return id < CONTEXT_COUNT ? context_table[id].name : feature_table[id - CONTEXT_COUNT].name;
}

/* The bytes of CSR, x and y over those of the last cache. */
static double cache_pressure(const struct traits *traits, const struct machine *machine)
{
    double bytes_per_value = (double)value_bytes(traits->value_type);
    double bytes = (double)(traits->nnz + traits->rows) * (traits->index_bytes + bytes_per_value) +
                   (double)traits->cols * bytes_per_value;
    return bytes / fmax(1, (double)machine->levels[machine->level_count - 2].size_bytes);
}

struct attributes attributes_of(unsigned sources)
{
    struct attributes attributes = {0};
    for (int id = 0; id < id_count() && attributes.count < CART_COLUMNS_MAX; id++)
        if (sources &
            (id < CONTEXT_COUNT ? context_table[id].sources : feature_table[id - CONTEXT_COUNT].sources))
            attributes.ids[attributes.count++] = (int16_t)id;
    return attributes;
}

bool attributes_read(const struct attributes *attributes, const struct request *request,
                     const struct machine *machine, int32_t values[CART_COLUMNS_MAX])
{
    const struct traits *traits = &request->traits;
    const double context[CONTEXT_COUNT] = {[THREADS] = request->share.threads,
                                           [ROWS] = (double)traits->rows,
                                           [COLS] = (double)traits->cols,
                                           [NNZ] = (double)traits->nnz,
                                           [CACHE_PRESSURE] = cache_pressure(traits, machine)};
    for (int i = 0; i < attributes->count; i++) {
        int id = attributes->ids[i];
        double value =
            id < CONTEXT_COUNT ? context[id] : feature_get(traits, &feature_table[id - CONTEXT_COUNT]);
        if (!isfinite(value))
            return false;
        values[i] = (int32_t)lround(log10(fmax(value, 0) + least_value) / ATTRIBUTE_UNIT);
    }
    return true;
}

int *attributes_tabulate(const struct attributes *attributes, const struct dataset *dataset,
                         struct cart_data *data, struct arena *arena, struct error *error)
{
    int64_t rows = dataset->count;
    int32_t *values = arena_alloc(arena, rows * attributes->count, sizeof *values);
    int *weights = arena_alloc(arena, rows, sizeof *weights);
    int whole_rows = 0;
    for (int row = 0; row < rows && values && weights; row++) {
        const struct sample *sample = &dataset->samples[row];
        int32_t found[CART_COLUMNS_MAX];
        whole_rows += weights[row] = attributes_read(attributes, &sample->request, &sample->machine, found);
        for (int column = 0; column < attributes->count && weights[row]; column++)
            values[column * rows + row] = found[column];
    }
    *data = (struct cart_data){dataset->count, attributes->count, values, NULL};
    bool ok = values && weights && cart_sort(data, arena)
                  ? whole_rows > 0 || FAIL(error, ERROR_NOT_APPLICABLE, "no sample has all its features")
                  : fail_for_memory(error);
    return ok ? weights : NULL;
}

json_t *attributes_to_json(const struct attributes *attributes)
{
    json_t *names = json_array();
    for (int i = 0; i < attributes->count; i++)
        names = with_element(names, json_string(name_of(attributes->ids[i])));
    return names;
}

bool attributes_from_json(const json_t *json, struct attributes *attributes, struct error *error)
{
    size_t count = json_array_size(json);
    if (count == 0 || count > CART_COLUMNS_MAX)
        return FAIL(error, ERROR_INVALID, "\"inputs\" must be a list of 1 to %d names", CART_COLUMNS_MAX);
    attributes->count = (int)count;
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(json, i));
        int id = 0;
        while (name && id < id_count() && strcmp(name, name_of(id)) != 0)
            id++;
        if (!name || id == id_count())
            return FAIL(error, ERROR_INVALID, "input %zu is not the name of a feature", i);
        attributes->ids[i] = (int16_t)id;
    }
    return true;
}
