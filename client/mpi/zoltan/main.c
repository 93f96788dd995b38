/* spmv-zoltan: partitions the hypergraph on its standard input with Zoltan's PHG, as a lone MPI process. */
#include "kernels/base/numbers.h"
#include "profiler/cluster/partition/hypergraph.h"
#include "profiler/machine/confine/memory_cap.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zoltan.h>

/* Zoltan's callbacks have fixed types. NOLINTBEGIN(readability-non-const-parameter) */
static int count_vertices(void *context, int *status)
{
    *status = ZOLTAN_OK;
    return ((struct hypergraph *)context)->vertices;
}

static void list_vertices(void *context, int global_words, int local_words, ZOLTAN_ID_PTR globals,
                          ZOLTAN_ID_PTR locals, int weight_count, float *weights, int *status)
{
    (void)global_words, (void)local_words, (void)weight_count;
    struct hypergraph *hypergraph = context;
    for (int32_t vertex = 0; vertex < hypergraph->vertices; vertex++) {
        globals[vertex] = locals[vertex] = vertex;
        weights[vertex] = (float)hypergraph_arrays(hypergraph).weights[vertex];
    }
    *status = ZOLTAN_OK;
}

static void count_pins(void *context, int *lists, int *pins, int *format, int *status)
{
    const struct hypergraph *hypergraph = context;
    *lists = hypergraph->vertices;
    *pins = hypergraph->pins;
    *format = ZOLTAN_COMPRESSED_VERTEX;
    *status = ZOLTAN_OK;
}

static void list_pins(void *context, int global_words, int lists, int pins, int format,
                      ZOLTAN_ID_PTR vertices, int *first_pin, ZOLTAN_ID_PTR nets, int *status)
{
    (void)global_words, (void)format;
    struct hypergraph_arrays arrays = hypergraph_arrays(context);
    for (int vertex = 0; vertex < lists; vertex++) {
        vertices[vertex] = vertex;
        first_pin[vertex] = arrays.first_pin[vertex];
    }
    for (int pin = 0; pin < pins; pin++)
        nets[pin] = arrays.nets[pin];
    *status = ZOLTAN_OK;
}
/* NOLINTEND(readability-non-const-parameter) */

static void set_parameters(struct Zoltan_Struct *zoltan, const struct hypergraph *hypergraph)
{
    /* PHG ignores nets of over a quarter of the vertices, which among few vertices are ordinary ones. */
    enum { FEW_VERTICES = 1000 };
    char parts[16], seed[16], tolerance[32];
    snprintf(parts, sizeof parts, "%d", hypergraph->parts);
    snprintf(seed, sizeof seed, "%d", hypergraph->seed + 1);
    snprintf(tolerance, sizeof tolerance, "%f", 1 + hypergraph->tolerance);
    const char *const parameters[][2] = {
        {"DEBUG_LEVEL", "0"},
        {"LB_METHOD", "HYPERGRAPH"},
        {"HYPERGRAPH_PACKAGE", "PHG"},
        {"LB_APPROACH", "PARTITION"},
        {"RETURN_LISTS", "PARTS"},
        {"REMAP", "0"},
        {"OBJ_WEIGHT_DIM", "1"},
        {"NUM_GLOBAL_PARTS", parts},
        {"SEED", seed},
        {"IMBALANCE_TOL", tolerance},
        {"PHG_CUT_OBJECTIVE", hypergraph->counts_nets ? "HYPEREDGES" : "CONNECTIVITY"},
        {"PHG_EDGE_SIZE_THRESHOLD", hypergraph->vertices <= FEW_VERTICES ? "1" : "0.25"},
        {"PHG_REFINEMENT_QUALITY", hypergraph->quick ? "0.3" : "1"},
    };
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (Zoltan_Set_Param(zoltan, parameters[i][0], parameters[i][1]) != ZOLTAN_OK)
            errx(EXIT_FAILURE, "Zoltan refuses %s = %s", parameters[i][0], parameters[i][1]);
}

struct moves {
    int count;
    ZOLTAN_ID_PTR globals, locals;
    int *ranks, *parts;
};

static void partition(struct Zoltan_Struct *zoltan, struct hypergraph *hypergraph)
{
    set_parameters(zoltan, hypergraph);
    Zoltan_Set_Num_Obj_Fn(zoltan, count_vertices, hypergraph);
    Zoltan_Set_Obj_List_Fn(zoltan, list_vertices, hypergraph);
    Zoltan_Set_HG_Size_CS_Fn(zoltan, count_pins, hypergraph);
    Zoltan_Set_HG_CS_Fn(zoltan, list_pins, hypergraph);
    struct moves in = {0}, out = {0};
    int changed = 0, global_words = 0, local_words = 0;
    errno = 0;
    int status = Zoltan_LB_Partition(zoltan, &changed, &global_words, &local_words, &in.count, &in.globals,
                                     &in.locals, &in.ranks, &in.parts, &out.count, &out.globals, &out.locals,
                                     &out.ranks, &out.parts);
    if (status == ZOLTAN_MEMERR || (status == ZOLTAN_FATAL && errno == ENOMEM))
        errx(HYPERGRAPH_EXIT_NO_MEMORY, "Zoltan ran out of memory");
    if (status != ZOLTAN_OK && status != ZOLTAN_WARN)
        errx(EXIT_FAILURE, "Zoltan failed with status %d", status);
    for (int i = 0; i < out.count; i++)
        hypergraph_arrays(hypergraph).part_of[out.globals[i]] = out.parts[i];
}

static bool is_from_launcher(const char *variable)
{
    static const char *const prefixes[] = {"OMPI_", "PMI_", "PMIX_", "SLURM_", "HYDRA_", "PRTE_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* Inside a job, MPI would take this process for one of the job's ranks. Open MPI would also start a helper
 * daemon, listen on every interface, and have hwloc look for displays. */
static void stand_alone(void)
{
    static const char *const settings[][2] = {
        {"OMPI_MCA_ess_singleton_isolated", "1"},
        {"OMPI_MCA_orte_create_session_dirs", "0"},
        {"OMPI_MCA_plm", "isolated"},
        {"OMPI_MCA_oob", "^tcp"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self"},
        {"OMPI_MCA_osc", "^ucx"},
        {"HWLOC_COMPONENTS", "-gl,-opencl,-cuda,-nvml,-rsmi"},
        {"UCX_TLS", "self"},
    };
    char **kept = environ;
    for (char **variable = environ; *variable; variable++)
        if (!is_from_launcher(*variable))
            *kept++ = *variable;
    *kept = NULL;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], 1);
}

static struct hypergraph *map_input(void)
{
    struct stat file;
    struct hypergraph *hypergraph =
        fstat(STDIN_FILENO, &file) == 0 && (size_t)file.st_size >= sizeof *hypergraph
            ? mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, STDIN_FILENO, 0)
            : MAP_FAILED;
    if (hypergraph == MAP_FAILED || hypergraph->layout != HYPERGRAPH_LAYOUT ||
        (size_t)file.st_size < hypergraph_bytes(hypergraph->vertices, hypergraph->pins))
        errx(2, "this is only for 'spmv partition' of the same release to run");
    return hypergraph;
}

/* Zoltan does not check every allocation. */
static void on_crash(int number)
{
    /* Reading errno is safe here. NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c) */
    if (errno == ENOMEM)
        _exit(HYPERGRAPH_EXIT_NO_MEMORY);
    signal(number, SIG_DFL);
    raise(number);
}

/* After MPI has started, since it maps far more than it touches. */
static void keep_within(int64_t bytes)
{
    enum { MPI_BYTES = 16 << 20 };
    if (!memory_cap(MEMORY_WRITABLE, max64(0, bytes - MPI_BYTES)))
        err(EXIT_FAILURE, "cannot cap Zoltan's memory");
    signal(SIGSEGV, on_crash);
}

int main(int argc, char **argv)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct hypergraph *hypergraph = map_input();
    stand_alone();
    float version = 0;
    struct Zoltan_Struct *zoltan =
        MPI_Init(&argc, &argv) == MPI_SUCCESS && Zoltan_Initialize(argc, argv, &version) == ZOLTAN_OK
            ? Zoltan_Create(MPI_COMM_SELF)
            : NULL;
    if (!zoltan)
        errx(EXIT_FAILURE, "cannot start Zoltan");
    keep_within(hypergraph->memory_bytes);
    partition(zoltan, hypergraph);
    MPI_Finalize();
    /* MPI keeps memory to the end, which a leak checker would make a failure. */
    _exit(EXIT_SUCCESS);
}
