#include "profiler/machine/confine/apart.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The answer is a struct error, and after ERROR_NONE the result. */
static _Noreturn void answer(const struct apart_call *call, pid_t parent, int pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    FILE *stream = fdopen(fcntl(pipe, F_DUPFD, STDERR_FILENO + 1), "w");
    if (!stream || getppid() != parent)
        _exit(EXIT_FAILURE);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    struct error error = {0};
    bool done = call->run(call->context, &error);
    fwrite(&error, sizeof error, 1, stream);
    fwrite(call->result, 1, done ? call->result_bytes : 0, stream);
    _exit(fflush(stream) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Closes the pipe. False if the answer is not whole. */
static bool hear(const struct apart_call *call, int pipe, struct error *verdict)
{
    FILE *stream = fdopen(pipe, "r");
    if (!stream) {
        close(pipe);
        return false;
    }
    bool whole = fread(verdict, sizeof *verdict, 1, stream) == 1 &&
                 (verdict->code != ERROR_NONE ||
                  fread(call->result, 1, call->result_bytes, stream) == call->result_bytes);
    fclose(stream);
    return whole;
}

bool call_apart(const struct apart_call *call, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot create a pipe for %s: %m", call->name);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        answer(call, parent, ends[1]);
    }
    if (child < 0)
        error_set(error, ERROR_SYSTEM, "cannot start a process for %s: %m", call->name);
    close(ends[1]);
    struct error verdict;
    bool heard = hear(call, ends[0], &verdict);
    if (child < 0)
        return false;
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (!heard)
        return FAIL(error, ERROR_SYSTEM, "%s ended without an answer%s%s", call->name,
                    WIFSIGNALED(status) ? ": " : "", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    return verdict.code == ERROR_NONE || FAIL(error, verdict.code, "%s", verdict.message);
}
