#include "kernels/base/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Before glibc 2.34 this is in libdl, and a program without that unloads nothing. */
#pragma weak dlopen

/* Fields of /proc/self/stat as proc(5) numbers them, and the kernel's flag for a fork without an exec. */
enum { STAT_NAME = 2, STAT_FLAGS = 9, STAT_THREADS = 20, PF_FORKNOEXEC = 0x40 };

static unsigned generation;
static bool lost_threads;
static atomic_bool forks_with_threads;

/* 0 if it cannot be read. */
static long stat_field(int field)
{
    char text[512] = "";
    int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const char *at = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    for (int passed = STAT_NAME; at && passed < field; passed++)
        at = strchr(at + 1, ' ');
    return at ? strtol(at, NULL, 10) : 0;
}

/* Any other thread may be OpenMP's: the host program's regions start them as well as ours. */
static void before_fork(void)
{
    forks_with_threads = stat_field(STAT_THREADS) != 1;
}

static void after_fork_in_child(void)
{
    generation++;
    lost_threads |= forks_with_threads;
}

/* The program, or a shared library. */
struct object {
    uintptr_t address; /* any within it */
    int position;      /* in the order of loading */
    const char *path;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct object *object = context;
    for (int i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD &&
            object->address - info->dlpi_addr - info->dlpi_phdr[i].p_vaddr < info->dlpi_phdr[i].p_memsz)
            object->path = info->dlpi_name;
    object->position++;
    return object->path != NULL;
}

static struct object object_at(uintptr_t address)
{
    struct object object = {.address = address};
    dl_iterate_phdr(visit_object, &object);
    return object;
}

__attribute__((constructor)) static void settle_in(void)
{
    struct object runtime = object_at((uintptr_t)omp_get_level);
    if (dlopen && runtime.path)
        dlopen(runtime.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);

    /* Of a fork before this moment only the kernel knows. A runtime that came with this code is unharmed. */
    lost_threads =
        runtime.position < object_at((uintptr_t)settle_in).position && stat_field(STAT_FLAGS) & PF_FORKNOEXEC;
    pthread_atfork(before_fork, NULL, after_fork_in_child);
}

bool process_lost_its_threads(void)
{
    return lost_threads;
}

unsigned process_generation(void)
{
    return generation;
}
