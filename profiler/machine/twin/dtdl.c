#include "profiler/machine/twin/dtdl.h"

#include <ctype.h>
#include <stdlib.h>

#define ONLY(type) (1U << (type))
#define ANY (~0U)
#define CACHES (ONLY(COMPONENT_L1) | ONLY(COMPONENT_L2) | ONLY(COMPONENT_L3) | ONLY(COMPONENT_L4))
/* The machine speaks for main memory. */
#define LEVELS (CACHES | ONLY(COMPONENT_MACHINE))

enum property {
    P_INDEX,
    P_CPUS,
    P_NAME,
    P_ORIGIN,
    P_MODEL,
    P_KIND,
    P_SIZE,
    P_WAYS,
    P_LINE,
    P_THREAD_BANDWIDTH,
    P_TOTAL_BANDWIDTH,
    P_LATENCY,
    P_FREQUENCY,
    P_PEAK_F64,
    P_PEAK_F32,
    P_POWER,
    PROPERTY_COUNT,
};

/* DTDL has no unit for operations, so there the name carries it. */
static const struct {
    const char *name;
    unsigned types;
    const char *schema, *semantic_type, *unit;
} properties[PROPERTY_COUNT] = {
    [P_INDEX] = {"index", ANY, "integer", NULL, NULL},
    [P_CPUS] = {"cpus", ANY, "string", NULL, NULL},
    [P_NAME] = {"name", ONLY(COMPONENT_MACHINE) | ONLY(COMPONENT_GPU) | ONLY(COMPONENT_NETWORK), "string",
                NULL, NULL},
    [P_ORIGIN] = {"origin", ONLY(COMPONENT_MACHINE), "string", NULL, NULL},
    [P_MODEL] = {"cpu_model", ONLY(COMPONENT_MACHINE), "string", NULL, NULL},
    [P_KIND] = {"kind", ONLY(COMPONENT_CORE), "integer", NULL, NULL},
    [P_SIZE] = {"size", LEVELS | ONLY(COMPONENT_NUMA_NODE), "double", "DataSize", "byte"},
    [P_WAYS] = {"ways", CACHES, "double", NULL, NULL},
    [P_LINE] = {"line", CACHES, "double", "DataSize", "byte"},
    [P_THREAD_BANDWIDTH] = {"thread_bandwidth", LEVELS, "double", "DataRate", "bytePerSecond"},
    [P_TOTAL_BANDWIDTH] = {"total_bandwidth", LEVELS, "double", "DataRate", "bytePerSecond"},
    [P_LATENCY] = {"latency", LEVELS, "double", "TimeSpan", "second"},
    [P_FREQUENCY] = {"frequency", ONLY(COMPONENT_MACHINE), "double", "Frequency", "hertz"},
    [P_PEAK_F64] = {"float64_flops_per_second", ONLY(COMPONENT_MACHINE), "double", NULL, NULL},
    [P_PEAK_F32] = {"float32_flops_per_second", ONLY(COMPONENT_MACHINE), "double", NULL, NULL},
    [P_POWER] = {"power", ONLY(COMPONENT_MACHINE), "double", "Power", "watt"},
};

struct label {
    char text[128];
};

/* Letters and digits, the rest as underscores between them: what both a DTMI and an instance's id allow. */
static struct label machine_label(const struct twin *twin)
{
    struct label label = {""};
    int length =
        isalpha((unsigned char)*twin->name) ? 0 : snprintf(label.text, sizeof label.text, "machine_");
    for (const char *c = twin->name; *c; c++)
        label.text[length++] = isalnum((unsigned char)*c) ? *c : '_';
    while (label.text[length - 1] == '_')
        label.text[--length] = '\0';
    return label;
}

static json_t *model_id(const struct twin *twin, enum component_type type)
{
    return json_sprintf("dtmi:spmvd:%s:%s;1", machine_label(twin).text, component_type_names[type]);
}

/* Since indices may repeat in a stored graph, it is the place that names an instance. */
static json_t *instance_id(const struct twin *twin, int place)
{
    return json_sprintf("%s-%d", machine_label(twin).text, place);
}

static json_t *property_model(enum property property)
{
    const char *semantic_type = properties[property].semantic_type;
    return json_pack("{s:o, s:s, s:s, s:s*}", "@type",
                     semantic_type ? json_pack("[s, s]", "Property", semantic_type) : json_string("Property"),
                     "name", properties[property].name, "schema", properties[property].schema, "unit",
                     properties[property].unit);
}

static json_t *interface(const struct twin *twin, enum component_type type)
{
    json_t *contents = json_array();
    for (int property = 0; property < PROPERTY_COUNT; property++)
        if (properties[property].types & ONLY(type))
            contents = with_element(contents, property_model(property));
    contents =
        with_element(contents, json_pack("{s:s, s:s, s:s, s:{s:s, s:{s:s, s:s}, s:{s:s, s:s}}}", "@type",
                                         "Property", "name", "basis", "description",
                                         "Whether each number is measured, estimated or stated.", "schema",
                                         "@type", "Map", "mapKey", "name", "property", "schema", "string",
                                         "mapValue", "name", "basis", "schema", "string"));
    bool holds[COMPONENT_TYPE_COUNT] = {0};
    const struct component *components = twin->graph.components;
    for (int place = 1; place < twin->graph.count; place++)
        holds[components[place].type] |= components[components[place].parent].type == type;
    for (int inner = 0; inner < COMPONENT_TYPE_COUNT; inner++)
        if (holds[inner])
            contents = with_element(contents,
                                    json_pack("{s:s, s:s+, s:o}", "@type", "Relationship", "name", "holds_",
                                              component_type_names[inner], "target", model_id(twin, inner)));
    return json_pack("{s:s, s:o, s:s, s:s, s:o, s:o}", "@context", "dtmi:dtdl:context;2", "@id",
                     model_id(twin, type), "@type", "Interface", "displayName", component_type_names[type],
                     "description", json_sprintf("There are %d of these.", twin->graph.counts[type]),
                     "contents", contents);
}

json_t *dtdl_models(const struct twin *twin)
{
    json_t *models = json_array();
    for (int type = 0; type < COMPONENT_TYPE_COUNT; type++)
        if (twin->graph.counts[type] > 0)
            models = with_element(models, interface(twin, type));
    return models;
}

static void gather_numbers(const struct twin *twin, const struct component *component,
                           struct quantity numbers[PROPERTY_COUNT])
{
    const struct machine *machine = &twin->machine;
    int memory = machine->level_count - 1, cache = (int)component->type - COMPONENT_L1;
    int index = cache >= 0 && cache < memory ? cache : memory;
    const struct memory_level *level = &machine->levels[index];
    const struct level_facts *facts = &twin->levels[index];
    int64_t size_bytes = component->type == COMPONENT_MACHINE ? level->size_bytes : component->size_bytes;
    if (size_bytes > 0)
        numbers[P_SIZE] = quantity_of((double)size_bytes, facts->size);
    if (index == memory && component->type != COMPONENT_MACHINE)
        return;
    numbers[P_WAYS] = facts->ways;
    numbers[P_LINE] = facts->line_bytes;
    numbers[P_THREAD_BANDWIDTH] = quantity_of(level->thread_bytes_per_second, facts->thread_bandwidth);
    numbers[P_TOTAL_BANDWIDTH] = quantity_of(level->total_bytes_per_second, facts->total_bandwidth);
    numbers[P_LATENCY] = quantity_of(level->latency_seconds, facts->latency);
    numbers[P_FREQUENCY] = quantity_of(1 / machine->cycle_seconds, twin->cycle_basis);
    numbers[P_PEAK_F64] = twin_peak(twin, NULL, VALUE_F64, machine->cpus);
    numbers[P_PEAK_F32] = twin_peak(twin, NULL, VALUE_F32, machine->cpus);
    numbers[P_POWER] = twin->power_watts;
}

static json_t *instance(const struct twin *twin, int place)
{
    const struct component *component = &twin->graph.components[place];
    char *cpus = graph_cpus(&twin->graph, place);
    const char *texts[PROPERTY_COUNT] = {[P_CPUS] = cpus,
                                         [P_NAME] = place ? component->name : twin->name,
                                         [P_ORIGIN] = twin_origin_names[twin->origin],
                                         [P_MODEL] = twin->cpu_model};
    struct quantity numbers[PROPERTY_COUNT] = {0};
    gather_numbers(twin, component, numbers);
    json_t *bases = json_object();
    json_t *json = json_pack("{s:o, s:{s:o}, s:i}", "$dtId", instance_id(twin, place), "$metadata", "$model",
                             model_id(twin, component->type), properties[P_INDEX].name, component->index);
    if (component->type == COMPONENT_CORE && component->kind > 0)
        json = with_member(json, properties[P_KIND].name, json_integer(component->kind));
    for (int property = 0; property < PROPERTY_COUNT; property++) {
        const char *name = properties[property].name;
        if (!(properties[property].types & ONLY(component->type)))
            continue;
        if (texts[property])
            json = with_member(json, name, text_to_json(texts[property]));
        if (quantity_is_known(numbers[property])) {
            json = with_member(json, name, json_real(numbers[property].value));
            bases = with_member(bases, name, json_string(basis_names[numbers[property].basis]));
        }
    }
    free(cpus);
    return with_member(json, "basis", bases);
}

json_t *dtdl_graph(const struct twin *twin)
{
    json_t *instances = json_array(), *relationships = json_array();
    for (int place = 0; place < twin->graph.count; place++) {
        const struct component *component = &twin->graph.components[place];
        instances = with_element(instances, instance(twin, place));
        if (place > 0)
            relationships = with_element(
                relationships,
                json_pack("{s:o, s:o, s:o, s:s+}", "$relationshipId", instance_id(twin, place), "$sourceId",
                          instance_id(twin, component->parent), "$targetId", instance_id(twin, place),
                          "$relationshipName", "holds_", component_type_names[component->type]));
    }
    return json_pack("{s:{s:s}, s:o, s:{s:o, s:o}}", "digitalTwinsFileInfo", "fileVersion", "1.0.0",
                     "digitalTwinsModels", dtdl_models(twin), "digitalTwinsGraph", "digitalTwins", instances,
                     "relationships", relationships);
}
