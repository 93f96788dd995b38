/* Archives, and formats that are named but not read. */
#include "tests/files/sample.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#define MAIN BANNER "2 3 2\n1 1 1.5\n2 3 -20\n"
#define OTHER BANNER "2 1 1\n1 1 7\n"
#define MATRIX "2x3 1,1=1.5 2,3=-20"

struct packed {
    size_t bytes;
    char data[1 << 14];
};

/* `members` are paths and contents in turn, up to NULL. */
static struct packed pack(int format, const char *const *members)
{
    struct packed packed = {0};
    struct archive *archive = archive_write_new();
    archive_write_set_format(archive, format);
    if (format != ARCHIVE_FORMAT_ZIP)
        archive_write_add_filter_gzip(archive);
    archive_write_open_memory(archive, packed.data, sizeof packed.data, &packed.bytes);
    for (; *members; members += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)strlen(members[1]));
        assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
        archive_write_data(archive, members[1], strlen(members[1]));
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    return packed;
}

static struct outcome read_archive(int format, const char *const *members)
{
    struct packed packed = pack(format, members);
    return read_matrix_bytes(packed.data, packed.bytes);
}

#define READ_TAR(...) read_archive(ARCHIVE_FORMAT_TAR_USTAR, (const char *const[]){__VA_ARGS__, NULL})

static void takes_the_main_matrix_wherever_it_stands(void **state)
{
    (void)state;
    static const char *const cases[][9] = {
        {"a_b/a_b.mtx", MAIN, "a_b/a_b_b.mtx", OTHER},
        {"a/a_b.mtx", OTHER, "a/a_coord.mtx", OTHER, "a/a.mtx", MAIN, "a/a_x.mtx", OTHER},
        {"./a/._a.mtx", OTHER, "./a/a.txt", "0 1\n", "./a/rhs.mtx", OTHER, "./a/a.mtx", MAIN},
        {"only", MAIN},
    };
    static const int formats[] = {ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE,
                                  ARCHIVE_FORMAT_ZIP};
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t k = 0; k < COUNT(formats); k++) {
            struct outcome outcome = read_archive(formats[k], cases[i]);
            assert_matrix(outcome, MATRIX);
            assert_int_equal(outcome.warning_count, 0);
        }
    }
}

static void says_which_member_it_chose(void **state)
{
    (void)state;
    struct outcome flat = READ_TAR("a_b.mtx", OTHER, "a_x.mtx", OTHER, "a.mtx", MAIN, "README", "Hello\n");
    assert_matrix(flat, MATRIX);
    assert_warned(flat, "sample(a.mtx): of the archive's files");
    struct outcome edges = READ_TAR("g/README", "A graph\n", "g/out.g", "% directed\n0 1\n");
    assert_matrix(edges, "2x2 1,2=1");
    assert_warned(edges, "sample(g/out.g)");
}

static void never_takes_a_lesser_member(void **state)
{
    (void)state;
    assert_refused(READ_TAR("a/a_b.mtx", OTHER), "holds no main matrix");
    assert_refused(READ_TAR("K.mtx", MAIN, "M.mtx", OTHER), "several matrices, such as K.mtx and M.mtx");
    assert_refused(READ_TAR("bb.mtx", MAIN, "a_b.mtx", OTHER, "a.mtx", MAIN), "several matrices");
    assert_refused(READ_TAR("a/b.mtx", OTHER, "a/a.mtx", BANNER "1 1 1\n1 1 x\n"), "sample(a/a.mtx):3: 'x'");
    struct packed packed =
        pack(ARCHIVE_FORMAT_TAR_USTAR, (const char *const[]){"a/b.mtx", OTHER, "a/a.mtx", MAIN, NULL});
    for (size_t bytes = 0; bytes < packed.bytes; bytes++)
        assert_refused(read_matrix_bytes(packed.data, bytes), "sample");
}

#define BYTES(text) text, sizeof(text) - 1

static void names_formats_that_it_does_not_read(void **state)
{
    (void)state;
    static const struct {
        const char *data;
        size_t bytes;
        const char *part;
    } cases[] = {
        {BYTES("MATLAB 5.0 MAT-file"), "MATLAB files are not read; convert it with scipy.io.loadmat"},
        {BYTES("MATLAB 7.3 MAT-file"), "MATLAB 7.3 files"},
        {BYTES("\2\0\0\0\5\0\0\0\3\0\0\0\0\0\0\0\2\0\0\0A\0"), "MATLAB 4 files"},
        {BYTES("\x89HDF\r\n\x1a\n"), "HDF5 files"},
        {BYTES("\x93NUMPY\1\0"), "NumPy .npy files"},
        {BYTES("\x80\4\x95"), "Python pickle files"},
        {BYTES("X\n\0\0\0\3"), "R data files"},
        {BYTES("PAR1\x15"), "Parquet files"},
        {BYTES("\xff\xfe\0\0%\0\0\0"), "as in UTF-32"},
        {BYTES("\0\x12\x7b\x4e\0\0\0\1"), "PETSc binary vector files"},
        {BYTES("# name: A\n# type: matrix\n# rows: 2\n1 1 5\n"), "Octave text files"},
        {BYTES("*vertices 2\n*Edges\n1 2\n"), "Pajek files"},
        {BYTES("c road\np sp 2 1\na 1 2 5\n"), "DIMACS files"},
        {BYTES("<!doctype html>\n"), "a download may have failed"},
        {BYTES("\177ELF\2\1\1\0\0\0\0"), "binary data, in no format that is known"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(read_matrix_bytes(cases[i].data, cases[i].bytes), cases[i].part);
    assert_refused(
        read_archive(ARCHIVE_FORMAT_ZIP, (const char *const[]){"[Content_Types].xml", "<?xml", NULL}),
        "save the sheet as CSV");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_the_main_matrix_wherever_it_stands),
        cmocka_unit_test(says_which_member_it_chose),
        cmocka_unit_test(never_takes_a_lesser_member),
        cmocka_unit_test(names_formats_that_it_does_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
