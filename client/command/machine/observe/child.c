#include "client/command/machine/observe/child.h"

#include "kernels/base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MASK_WORDS = 8192 / (8 * sizeof(unsigned long)) };

static unsigned long start_mask[MASK_WORDS];

/* With OMP_PROC_BIND set, libgomp binds this thread to one place as it is loaded, and the command would
 * inherit that. Only this section runs earlier. */
static void remember_start_mask(void)
{
    syscall(SYS_sched_getaffinity, 0, sizeof start_mask, start_mask);
}

__attribute__((used, section(".preinit_array"))) static void (*const at_start)(void) = remember_start_mask;

hwloc_cpuset_t caller_cpus(hwloc_topology_t topology)
{
    hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
    if (!cpus)
        return NULL;
    hwloc_bitmap_from_ulongs(cpus, MASK_WORDS, start_mask);
    if (hwloc_bitmap_iszero(cpus)) /* a C library that ignores the section */
        hwloc_get_cpubind(topology, cpus, HWLOC_CPUBIND_THREAD);
    return cpus;
}

static _Noreturn void become(const struct child *child, const char *const *words, pid_t parent)
{
    /* SIGKILL cannot be passed on in any other way. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    char go = 0;
    if (getppid() != parent || read(child->gate, &go, 1) != 1)
        _exit(EXIT_CANNOT_RUN);
    sigprocmask(SIG_SETMASK, &child->caller_mask, NULL);
    execvp(words[0], (char *const *)words);
    int failure = errno;
    send(child->gate, &failure, sizeof failure, MSG_NOSIGNAL);
    _exit(failure == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* Job control is left to stop and continue both processes, and faults are this process's own. */
static void hold_signals(struct child *child)
{
    static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigfillset(&child->watched);
    for (size_t i = 0; i < COUNT_OF(left_alone); i++)
        sigdelset(&child->watched, left_alone[i]);
    sigprocmask(SIG_BLOCK, &child->watched, &child->caller_mask);
}

/* So that the other end of a pipe sees the command close it. */
static void let_go_of_streams(void)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; nothing >= 0 && stream <= STDOUT_FILENO; stream++)
        if (fcntl(stream, F_GETFD) == 0) /* not a file of ours, in the place of a closed stream */
            dup2(nothing, stream);
    if (nothing >= 0)
        close(nothing);
}

bool child_prepare(struct child *child, const char *const *words, hwloc_const_cpuset_t cpus,
                   struct error *error)
{
    unsigned long mask[MASK_WORDS];
    hwloc_bitmap_to_ulongs(cpus, MASK_WORDS, mask);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot start the command: %m");
    hold_signals(child);
    /* While it is ignored, there is no status to wait for. */
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    child->process = fork();
    if (child->process == 0) {
        signal(SIGCHLD, on_child);
        close(ends[0]);
        child->gate = ends[1];
        become(child, words, parent);
    }
    close(ends[1]);
    child->gate = ends[0];
    if (child->process > 0 && syscall(SYS_sched_setaffinity, child->process, sizeof mask, mask) == 0) {
        let_go_of_streams();
        return true;
    }
    error_set(error, ERROR_SYSTEM, "cannot %s the command: %m", child->process < 0 ? "start" : "pin");
    close(child->gate);
    return false;
}

int child_release(struct child *child)
{
    int failure = 0;
    if (send(child->gate, "", 1, MSG_NOSIGNAL) == 1)
        TEMP_FAILURE_RETRY(recv(child->gate, &failure, sizeof failure, MSG_WAITALL));
    close(child->gate);
    return failure;
}

/* A terminal signals the whole process group, the child included, except that its hang-up goes to a session's
 * leader alone. */
static bool has_missed(const struct child *child, const siginfo_t *info)
{
    if (info->si_signo == SIGCHLD)
        return false;
    if (info->si_code == SI_KERNEL)
        return info->si_signo == SIGALRM || (info->si_signo == SIGHUP && getsid(0) == getpid());
    return info->si_pid != child->process;
}

bool child_wait(struct child *child, double seconds)
{
    struct timespec patience = {.tv_sec = (time_t)seconds, .tv_nsec = (long)(fmod(seconds, 1) * 1e9)};
    siginfo_t info;
    if (sigtimedwait(&child->watched, &info, &patience) > 0 && has_missed(child, &info))
        kill(child->process, info.si_signo);
    if (wait4(child->process, &child->status, WNOHANG, &child->usage) != child->process)
        return false;
    /* What is still pending was meant for the command. Nor may a closed stream replace its status. */
    while (sigtimedwait(&child->watched, NULL, &(struct timespec){0}) > 0)
        continue;
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_SETMASK, &child->caller_mask, NULL);
    return true;
}

void child_imitate(const struct child *child)
{
    if (!WIFSIGNALED(child->status))
        exit(WEXITSTATUS(child->status));
    int number = WTERMSIG(child->status);
    prctl(PR_SET_DUMPABLE, 0); /* or this process's core would replace the command's */
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    exit(EXIT_SIGNAL_BASE + number);
}
