#include "profiler/core/host/launcher.h"

#include "kernels/base/numbers.h"
#include "profiler/core/host/cpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RANKS_PER_NODE_MAX = 4096 };

static long plain_count(const char *text)
{
    return strtol(text, NULL, 10);
}

/* A count for each node, where "2(x3),1" stands for "2,2,2,1". */
static long slurm_count(const char *text)
{
    /* Of the tasks of `srun --pty`, only the first runs a program of the user's. */
    if (getenv("SLURM_PTY_PORT"))
        return 1;
    const char *node_id = getenv("SLURM_NODEID");
    for (long node = node_id ? plain_count(node_id) : 0; text && node >= 0;) {
        char *end = NULL;
        long count = strtol(text + (*text == ','), &end, 10);
        long nodes = strncmp(end, "(x", 2) == 0 ? plain_count(end + 2) : 1;
        if (node < nodes || nodes < 1)
            return count;
        node -= nodes;
        text = strchr(end, ',');
    }
    return 0;
}

/* One that another may start comes before it. */
static const struct launcher {
    const char *variable;
    long (*count)(const char *text);
} launchers[] = {
    {"LOCAL_WORLD_SIZE", plain_count},           /* torchrun */
    {"OMPI_COMM_WORLD_LOCAL_SIZE", plain_count}, /* Open MPI */
    {"MPI_LOCALNRANKS", plain_count},            /* Hydra: MPICH and Intel MPI */
    {"MV2_COMM_WORLD_LOCAL_SIZE", plain_count},  /* MVAPICH */
    {"PALS_LOCAL_SIZE", plain_count},            /* HPE's PALS */
    {"SLURM_STEP_TASKS_PER_NODE", slurm_count},  /* srun */
};

struct launch {
    int ranks;
    const char *variable; /* that says so */
};

static struct launch find_launch(void)
{
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        const char *text = getenv(launchers[i].variable);
        long ranks = text ? launchers[i].count(text) : 0;
        if (ranks > 0 && ranks <= RANKS_PER_NODE_MAX)
            return (struct launch){(int)ranks, launchers[i].variable};
    }
    return (struct launch){1, ""};
}

int launcher_ranks(void)
{
    return find_launch().ranks;
}

/* The number after `name` and `separator` in the first record of /proc/PROCESS/FILE that starts so, or -1. */
static long process_number(pid_t process, const char *file, int record_end, const char *name, char separator)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)process, file);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return -1;
    char *record = NULL;
    size_t capacity = 0, length = strlen(name);
    long number = -1;
    while (number < 0 && getdelim(&record, &capacity, record_end, stream) > 0)
        if (strncmp(record, name, length) == 0 && record[length] == separator)
            number = plain_count(record + length + 1);
    free(record);
    fclose(stream);
    return number;
}

/* The launcher is the nearest ancestor that was not given its variable. Those between, such as a script, are
 * bound as the rank is. One outside this container is taken to have the whole node. */
static int count_launcher_cpus(const char *variable)
{
    pid_t process = getppid();
    while (process > 0 && process_number(process, "environ", '\0', variable, '=') >= 0)
        process = (pid_t)process_number(process, "status", '\n', "PPid", ':');
    struct cpus cpus;
    bool known = process > 0 && sched_getaffinity(process, sizeof cpus, cpus.sets) == 0;
    return known ? cpus_count(&cpus) : (int)sysconf(_SC_NPROCESSORS_ONLN);
}

int ranks_sharing(int ranks, int cpus, int launcher_cpus)
{
    if (launcher_cpus <= cpus)
        return ranks;
    return launcher_cpus % cpus == 0 ? (int)divide_up(ranks, launcher_cpus / cpus) : 1;
}

int launcher_ranks_sharing(int cpus)
{
    struct launch launch = find_launch();
    return launch.ranks > 1 && cpus > 0
               ? ranks_sharing(launch.ranks, cpus, count_launcher_cpus(launch.variable))
               : 1;
}
