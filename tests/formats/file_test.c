#include "store/files/file.h"
#include "tests/formats/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static bool lacks_procfs;
static int procfs_refusals;

/* Stands in for the C library's. Without procfs an unnamed file could never be linked, so none is made. */
int access(const char *name, int type)
{
    if (!lacks_procfs || strcmp(name, "/proc/self/fd") != 0)
        return faccessat(AT_FDCWD, name, type, 0);
    procfs_refusals++;
    errno = ENOENT;
    return -1;
}

static bool print_text(FILE *stream, const void *text, struct error *error)
{
    (void)error;
    fputs(text, stream);
    return true;
}

static void put(const char *path, const char *text)
{
    struct error error = {0};
    file_write(path, NULL, print_text, text, &error);
    assert_string_equal(error.message, "");
}

static void assert_unwritable(const char *path, const char *input, const char *message)
{
    struct error checked, written;
    const char *inputs[] = {"absent", input, NULL};
    assert_false(file_check(path, inputs, &checked));
    assert_false(file_write(path, inputs, print_text, "new", &written));
    assert_string_equal(checked.message, message);
    assert_string_equal(written.message, message);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void a_replaced_file_keeps_its_mode(void **state)
{
    (void)state;
    umask(027);
    put("out", "old");
    assert_int_equal(mode_of("out"), S_IFREG | 0640);
    assert_int_equal(chmod("out", 0606), 0);
    put("out", "new");
    assert_string_equal(text_of("out"), "new");
    assert_int_equal(mode_of("out"), S_IFREG | 0606);
    assert_int_equal(folder_count(), 1);
}

static void links_are_followed(void **state)
{
    (void)state;
    assert_int_equal(mkdir("sub", 0700) || symlink("sub/second", "first") || symlink("../out", "sub/second"),
                     0);
    put("first", "old");
    put("first", "new");
    assert_string_equal(text_of("out"), "new");
    assert_true(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("sub/second")));
}

static void an_input_is_never_replaced(void **state)
{
    (void)state;
    put("in", "old");
    assert_int_equal(link("in", "hard") || symlink("in", "soft"), 0);
    assert_unwritable("./in", "in", "cannot write ./in: it is the input; choose another name");
    assert_unwritable("hard", "in", "cannot write hard: it is the input; choose another name");
    assert_unwritable("soft", "in", "cannot write soft: it is the input; choose another name");
    assert_unwritable("in", "soft", "cannot write in: it is the input; choose another name");
    assert_string_equal(text_of("in"), "old");
}

static void a_bad_path_is_named(void **state)
{
    (void)state;
    assert_unwritable("no/out", NULL, "cannot write no/out: No such file or directory");
    assert_unwritable(".", NULL, "cannot write .: Is a directory");
    assert_unwritable("", NULL, "cannot write : No such file or directory");
    assert_int_equal(folder_count(), 0);
}

static void a_pipe_stays_a_pipe(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    put("pipe", "new");
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text), 3);
    assert_string_equal(text, "new");
    assert_true(S_ISFIFO(mode_of("pipe")));
    close(reader);
}

/* Prints part of a file, then raises a signal or, for 0, fails. */
static bool print_and_stop(FILE *stream, const void *signal_number, struct error *error)
{
    fputs("more than a few bytes", stream);
    fflush(stream);
    raise(*(const int *)signal_number);
    return FAIL(error, ERROR_INVALID, "stopped");
}

static void assert_old_file_alone(void)
{
    assert_string_equal(text_of("out"), "old");
    assert_int_equal(folder_count(), 1);
}

static void a_failure_leaves_the_old_file(void **state)
{
    (void)state;
    put("out", "old");
    struct error error;
    assert_false(file_write("out", NULL, print_and_stop, &(int){0}, &error));
    assert_false(file_write("other.gz", NULL, print_and_stop, &(int){0}, &error));
    assert_string_equal(error.message, "stopped");
    assert_old_file_alone();
}

static void a_lack_of_space_leaves_the_old_file(void **state)
{
    (void)state;
    put("out", "old");
    struct rlimit limit;
    struct error plain, compressed;
    assert_int_equal(
        getrlimit(RLIMIT_FSIZE, &limit) || setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max}), 0);
    bool wrote = file_write("out", NULL, print_text, "more than four bytes", &plain);
    wrote |= file_write("other.gz", NULL, print_text, "more than four bytes", &compressed);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_false(wrote);
    assert_string_equal(plain.message, "cannot write out: File too large");
    assert_string_equal(compressed.message, "cannot write other.gz: File too large");
    assert_old_file_alone();
}

static void assert_signal_leaves_the_old_file(int signal_number)
{
    put("out", "old");
    pid_t child = fork();
    if (child == 0) {
        signal(signal_number, SIG_DFL);
        _exit(file_write("out", NULL, print_and_stop, &signal_number, NULL));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);
    assert_old_file_alone();
}

static void a_signal_leaves_the_old_file(void **state)
{
    (void)state;
    assert_signal_leaves_the_old_file(SIGINT);
    assert_signal_leaves_the_old_file(SIGTERM);
}

static void a_kill_leaves_the_old_file(void **state)
{
    (void)state;
    int descriptor = open(".", O_WRONLY | O_TMPFILE, 0600);
    if (descriptor < 0) {
        print_message("/tmp has no O_TMPFILE\n");
        skip();
    }
    close(descriptor);
    assert_signal_leaves_the_old_file(SIGKILL);
}

static void all_holds_without_unnamed_files(void **state)
{
    lacks_procfs = true;
    a_failure_leaves_the_old_file(state);
    a_lack_of_space_leaves_the_old_file(state);
    a_signal_leaves_the_old_file(state);
    assert_int_equal(unlink("out"), 0);
    a_replaced_file_keeps_its_mode(state);
    lacks_procfs = false;
    assert_true(procfs_refusals > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_replaced_file_keeps_its_mode),
        IN_FOLDER(links_are_followed),
        IN_FOLDER(an_input_is_never_replaced),
        IN_FOLDER(a_bad_path_is_named),
        IN_FOLDER(a_pipe_stays_a_pipe),
        IN_FOLDER(a_failure_leaves_the_old_file),
        IN_FOLDER(a_lack_of_space_leaves_the_old_file),
        IN_FOLDER(a_signal_leaves_the_old_file),
        IN_FOLDER(a_kill_leaves_the_old_file),
        IN_FOLDER(all_holds_without_unnamed_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
