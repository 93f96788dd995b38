/* What comments, titles and lines of sizes say of a matrix is followed, or quoted in a refusal. */
#include "tests/files/sample.h"

#include <stdio.h>
#include <string.h>

#define PATH "3x3 1,2=1 2,1=1 2,3=1 3,2=1"
#define WIDE "2x5 1,1=4 2,3=-1"
#define MIRRORED "2x2 1,1=4 1,2=-1 2,1=-1 2,2=5"
#define LOWER "2x2 1,1=4 2,1=-1 2,2=5"
#define LOWER_FROM_0 "0 0 4\n1 0 -1\n1 1 5\n"
#define LOWER_FROM_1 "1 1 4\n2 1 -1\n2 2 5\n"
#define GENERAL "3x3 1,1=4 1,3=1 2,2=5 3,2=2 3,3=6"
#define GENERAL_FROM_0 "0 0 4\n0 2 1\n1 1 5\n2 1 2\n2 2 6\n"
#define WIDE_FROM_0 "0 0 4\n1 2 -1\n"
#define WIDE_FROM_1 "1 1 4\n2 3 -1\n"
#define OCTAVE(type, nnz)                                                                                    \
    "# Created by Octave 8.4.0, Mon Jan 01 10:00:00 2024 UTC <a@b>\n# name: symmetric\n# type: " type        \
    "\n# nnz: " nnz "\n# rows: 2\n# columns: 5\n"
#define PETSC(width)                                                                                         \
    "%Mat Object: 1 MPI process\n%  type: seqaij\n% Size = 2 5 \n% Nonzeros = 2 \nzzz = zeros(3," width      \
    ");\nzzz = [\n"
#define PETSC_END "];\n Mat_0 = spconvert(zzz);\n"
#define MORSE                                                                                                \
    "# Sparse Matrix (Morse)  0x1f30\n# first line: n m (is symmetic) nnz \n# after for each nonzero "       \
    "coefficient:   i j a_ij where (i,j) \\in  {1,...,n}x{1,...,m} \n"
#define HASH "#  HashMatrix Matrix (COO) 0x1f30\n#    n       m        nnz     half     fortran   state  \n"

/* Each case is the options, the file, and the matrix or a part of the refusal. */
typedef const char *const cases[][3];

static struct outcome read_case(const char *const *given)
{
    return read_matrix_with(given[0], given[1], strlen(given[1]));
}

static void assert_read(cases all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct outcome outcome = read_case(all[i]);
        if (!outcome.ok)
            fail_msg("%s: %s", all[i][1], outcome.error.message);
        assert_matrix(outcome, all[i][2]);
    }
}

/* Each comment in turn heads `entries`. A NULL `matrix` means a refusal that quotes it and names `option`. */
static void try_comments(const char *const *comments, const char *entries, const char *matrix,
                         const char *option)
{
    for (; *comments; comments++) {
        char text[200], quote[20];
        snprintf(text, sizeof text, "# %s\n%s", *comments, entries);
        snprintf(quote, sizeof quote, "%s", *comments + strlen(*comments) / 3);
        struct outcome outcome = read_matrix_text(text);
        if (outcome.ok != (matrix != NULL))
            fail_msg("%s: %s", *comments, outcome.ok ? "read" : outcome.error.message);
        if (matrix) {
            assert_matrix(outcome, matrix);
        } else {
            assert_refused(outcome, quote);
            assert_refused(outcome, option);
        }
    }
}

#define COMMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void follows_a_symmetry(void **state)
{
    (void)state;
    static cases all = {
        {"", "# Undirected graph: ../a_3x3.txt\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n1\t2\n",
         PATH},
        {"", "# Undirected graph\n# Nodes: 3 Edges: 2\n0 1\n1 0\n1 2\n2 1\n", PATH},
        {"", "# Undirected graph\n# Nodes: 3 Edges: 4\n0 1\n2 1\n", PATH},
        {"", "# Directed graph\n# the graph is undirected\n0 1\n1 0\n1 2\n2 1\n", PATH},
        {"", "# directed: false\n0 1\n1 2\n", PATH},
        {"", "0 1\n1 2\n\n# undirected\n", PATH},
        {"", "p tw 3 2\n1 2\n2 3\n", PATH},
        {"", "% sym unweighted\n% 2 3 3\n1 2\n2 3\n", PATH},
        {"", "% sym positive\n1 2 1 1700000000\n3 2 0.5 1700000001\n3 2 0.5 1700000002\n", PATH},
        {"", "Symmetric, lower triangle, 1-based\n" LOWER_FROM_1, MIRRORED},
        {"", "# K is symmetric\n0 0 4\n0 1 -1\n1 1 5\n", MIRRORED},
        {"", "# symmetric\n0 1 -1\n" LOWER_FROM_0, MIRRORED},
        {"", "# skew-symmetric\n1 0 2\n", "2x2 1,2=-2 2,1=2"},
        {"", "# Hermitian\nrow,col,re,im\n1,0,2,3\n", "2x2 1,2=2-3i 2,1=2+3i"},
        {"",
         "2 x 2 sparse Matrix of class \"dsCMatrix\", with 3 entries \n  i j  x\n1 1 1  4\n2 1 2 -1\n3 2 2  "
         "5\n",
         MIRRORED},
        {"", MORSE "2 2 1  3\n" LOWER_FROM_1, MIRRORED},
        {"", HASH "2 2 3 1 0 0 0 \n" LOWER_FROM_0, MIRRORED},
    };
    assert_read(all, COUNT(all));
    try_comments(COMMENTS("undirected grid graph", "undirected mesh", "symmetric normalized Laplacian",
                          "graph is not directed", "sym=1", "symmetry: yes", "symmetric (not Hermitian)",
                          "symmetric\n# scale factor 2"),
                 LOWER_FROM_0, MIRRORED, NULL);
}

static void follows_a_size(void **state)
{
    (void)state;
    static cases all = {
        {"", "# shape: (2, 5)\n" WIDE_FROM_0, WIDE},
        {"", "# 2 rows, 5 columns, 2 nonzeros\n" WIDE_FROM_0, WIDE},
        {"", "# nnz 2 n_rows 2 n_cols 5\n" WIDE_FROM_0, WIDE},
        {"", "# shape: 100,200\n0 1\n", "100x200 1,2=1"},
        {"", "# m=2, n=5\n" WIDE_FROM_0, WIDE},
        {"", "A 2\u00d75 matrix\n" WIDE_FROM_0, WIDE},
        {"", "# 2 5 2\n" WIDE_FROM_0, WIDE},
        {"", "# 2 5\n" WIDE_FROM_0, WIDE},
        {"", WIDE_FROM_0 "# size 2 x 5\n", WIDE},
        {"", "2 5\n" WIDE_FROM_0, WIDE},
        {"", "rows cols nnz\n2 5 2\n" WIDE_FROM_1, WIDE},
        {"", "% Size = 2 5\n" WIDE_FROM_1, WIDE},
        {"", "3 4 2\n0 1\n1 2\n", "3x4 1,2=1 2,3=1"},
        {"", "# Nodes: 1,000 Edges: 1\n0 1\n", "1000x1000 1,2=1"},
        {"", "# Nodes: 2 Edges: 1\n1 2\n", "2x2 1,2=1"},
        {"", "# Nodes: 2 Edges: 1\n0 7\n", "8x8 1,8=1"},
        {"", "% bip weighted\n% 2 2 5\n" WIDE_FROM_1, WIDE},
        {"", "% bip weighted\n" WIDE_FROM_1, "2x3 1,1=4 2,3=-1"},
        {"", "0 1 0 4\n" WIDE_FROM_0, WIDE},
        {"", "1 2 1 5\n" WIDE_FROM_1, WIDE},
        {"", "2 5 M\n" WIDE_FROM_1 "0 0 0\n", WIDE},
        {"index-base=1", "2 5 M\n" WIDE_FROM_1 "0 0 0\n", WIDE},
        {"index-base=1", WIDE_FROM_1 "2 5 0\n", WIDE},
        {"index-base=1", "2 5 0\n" WIDE_FROM_1, WIDE},
        {"index-base=1&columns=row,col,value,imag", "1 1 4 1\n2 3 0 0\n", "2x3 1,1=4+1i"},
        {"", OCTAVE("sparse matrix", "2") WIDE_FROM_1 "\n\n", WIDE},
        {"", OCTAVE("sparse complex matrix", "1") "1 2 (4,-1)\n", "2x5 1,2=4-1i"},
        {"", PETSC("3") WIDE_FROM_1 "2 5 0.0\n" PETSC_END, WIDE},
        {"", PETSC("4") "1 1 4 1\n2 5 0 2\n" PETSC_END, "2x5 1,1=4+1i 2,5=0+2i"},
        {"", MORSE "2 5 0  2\n" WIDE_FROM_1, WIDE},
        {"", "# 2 x 5 matrix\n", "2x5"},
        {"", "# |V|=6 |E|=2\n0 1\n1 2\n", "6x6 1,2=1 2,3=1"},
    };
    assert_read(all, COUNT(all));
    try_comments(COMMENTS("size(A) = [2 5]", "rows,cols = 2,5", "torch.Size([2, 5])", "rows cols nnz: 2 5 2",
                          "{\"shape\": [2, 5]}", "Number of rows is 2, number of columns is 5"),
                 WIDE_FROM_0, WIDE, NULL);
}

static void follows_the_columns(void **state)
{
    (void)state;
    static cases all = {
        {"", "0,1,2\n0,0,4.0\n1,0,-1.0\n1,1,5e0\n", LOWER},
        {"", "0\t1\t2\n0\t0\t4.0\n1\t0\t-1.0\n1\t1\t5.0\n", LOWER},
        {"", "sep=,\nStiffness\n0,1,2\n0,0,4.0\n1,0,-1.0\n1,1,5.0\n", LOWER},
        {"", "a,b,c\n0,1,2\n1,0,2.5\n", "2x2 1,2=2 2,1=2.5"},
        {"", "# i,j,v\n0,1,2\n1,0,3\n", "2x2 1,2=2 2,1=3"},
        {"", "0,1,2\n0,1,2\n1,0,2.5\n", "2x2 1,2=4 2,1=2.5"},
        {"", "0,1\n1.0,0.0\n", "2x2 2,1=1"},
        {"", "0,1,2\n1,0,2.5\n1,1,3\n", "2x2 1,2=2 2,1=2.5 2,2=3"},
        {"", "# col row value\n# written on Monday\n0 0 4\n0 1 -1\n1 1 5\n", LOWER},
        {"", "# col row value (1-based)\n1 1 4\n1 2 -1\n2 2 5\n", LOWER},
        {"", "# indices start at 1\n" LOWER_FROM_1, LOWER},
    };
    assert_read(all, COUNT(all));
}

static void passes_over_talk_of_other_things(void **state)
{
    (void)state;
    try_comments(COMMENTS("not symmetric", "non-symmetric", "not a symmetric matrix",
                          "this matrix isn't symmetric", "symmetric: no", "symmetric: F", "symmetric: none",
                          "symmetric = .false.", "\"symmetric\": false", "lower triangular",
                          "from undirected.txt", "on a 10 x 10 grid", "block size 4x4", "5 entries per row",
                          "3 columns", "2024-01-15", "2024", "7 7 1", "sorted by rows, 0-based",
                          "Directed graph", "version 3 x 2.5"),
                 LOWER_FROM_0, LOWER, NULL);
    try_comments(COMMENTS("run on 4 nodes", "Job 77, nodes=16 ppn=8", "image size 28x28", "batch size 64",
                          "polynomial order 4", "Poisson on a 10x10 domain", "at most 2 nonzeros in each row",
                          "removed 12 edges", "rows cols nnz: 3 3 5", "version 1 based on old code",
                          "converted from 1-based to 0-based", "TODO: check whether symmetric",
                          "a 3 x 3 matrix from a test"),
                 GENERAL_FROM_0, GENERAL, NULL);
    assert_matrix(read_matrix_text("# 2 rows, 3 columns\n0 0 4\n4 4 1\n"), "5x5 1,1=4 5,5=1");
    assert_matrix(read_matrix_text("0 0 4\n# 2 entries, symmetric\n1 0 -1\n1 1 5\n"), LOWER);
    assert_matrix(read_matrix_text(BANNER "% symmetric\n2 2 4\n1 2 -1\n" LOWER_FROM_1), MIRRORED);
    assert_matrix(read_matrix_text(BANNER "% was 0-based\n2 2 3\n" LOWER_FROM_1), LOWER);
}

static void asks_where_prose_could_change_the_matrix(void **state)
{
    (void)state;
    try_comments(COMMENTS("Cholesky L of an SPD matrix", "DAG obtained by orienting an undirected graph",
                          "factor of a symmetric matrix", "Real symmetric block matrix",
                          "structurally symmetric", "after a symmetric permutation", "symmetric?",
                          "from a directed crawl, made undirected"),
                 LOWER_FROM_0, NULL, "--directed");
    try_comments(COMMENTS("5 rows, 3 columns", "shape: (5, 3)", "run 7 rows: 4 cols: 6", "dimension 8",
                          "cols: 6", "Jacobian, size 4 x 6", "karate club: 34 nodes 5 edges"),
                 GENERAL_FROM_0, NULL, "give --shape");
    try_comments(COMMENTS("1:col 2:row 3:value", "Column 1: column index"), GENERAL_FROM_0, NULL,
                 "--columns");
    try_comments(COMMENTS("converted from 1-based files"), LOWER_FROM_1, NULL, "--index-base");
    assert_refused(read_matrix_text(GENERAL_FROM_0 "# col row value\n"),
                   "sample:6: '# col row value' puts the column first");
}

static void quotes_what_it_cannot_follow(void **state)
{
    (void)state;
    static cases all = {
        {"", "# lower triangle only\n" LOWER_FROM_0,
         "sample:1: '# lower triangle only' does not say what the other"},
        {"", "# directed\n# undirected\n0 1\n",
         "sample:2: '# undirected' disagrees with '# directed' on line 1"},
        {"", "# undirected bipartite graph\n" LOWER_FROM_0, "could mean two things; give --undirected"},
        {"", "# symmetric\n0 1 1\n2 0 1\n", "'# symmetric' does not fit entries that are neither"},
        {"", "# undirected\n0 1 2\n1 0 3\n", "'# undirected' does not hold: the edge between 0 and 1"},
        {"", "# symmetric, 2 x 5\n" WIDE_FROM_0, "cannot hold of a matrix that is 2 x 5"},
        {"", "# L has a unit diagonal\n1 0 2\n", "speaks of a diagonal"},
        {"", "Source,Target,Type\n0,1,Undirected\n", "sample:2: this edge is 'undirected'"},
        {"", "# 1-based\n" LOWER_FROM_0, "'# 1-based' means that ids count from 1"},
        {"", "# 0-based\n# 1-based\n" LOWER_FROM_1, "give --index-base"},
        {"", "# shape (2, 2)\n" WIDE_FROM_0, "'# shape (2, 2)' means 2 x 2, but the ids reach 1 and 2"},
        {"", "# shape (2, 5)\n# shape (2, 6)\n" WIDE_FROM_0, "disagrees"},
        {"", "# Nodes: 3 Edges: 3\n0 1\n1 2\n", "promises 3 entries, but the file lists 2; is it cut short?"},
        {"", OCTAVE("sparse matrix", "1") "1 1 4\n" OCTAVE("sparse matrix", "1") "2 2 4\n",
         "'# nnz: 1' promises 1"},
        {"input-format=table", "4 2\n1 2 1\n3 2 1\n", "'4 2' could mean 4 x 4 or 4 x 2; give --shape"},
        {"", "0 1\n0 2 1\n1 2 1\n", "sample:1: '0 1' is not as wide as the entries"},
        {"shape=3", "0 1\n0 2 1\n1 2 1\n", "sample:1: '0 1' is not as wide as the entries"},
        {"", WIDE_FROM_0 "2 5 0\n", "the last line, '2 5 0', could be an entry or the size"},
        {"", "# name: A\n# type: matrix\n# rows: 1\n# columns: 3\n 0 1 5\n",
         "'# type: matrix' means a dense array"},
        {"", "2 5 M\n" WIDE_FROM_1, "'2 5 M' starts an SMS file"},
        {"", "0 1 0 1\n" WIDE_FROM_0, "hypre's line of ranges"},
        {"", "2 3 2 3\n2 2 4\n3 3 5\n", "'2 3 2 3' is no entry; if it is hypre's line of ranges"},
        {"", "0,1,2\n0,0,4\n1,1,5\n", "'0,1,2' could be pandas' header"},
        {"", "0 1 2\n0 0 4.0\n1 1 5.0\n", "'0 1 2' could be pandas' header"},
        {"columns=row,col,value", "2 5 2\n" WIDE_FROM_1, "reads '2 5 2' as an entry"},
        {"index-base=1", "2 2 1\n1 1 4.0\n2 2 5.0\n", "a size line whose count is wrong"},
        {"", "# 3 non-zeros\n" WIDE_FROM_0, "promises 3 entries"},
        {"", "# target source\n0 1 1.5\n", "'target source' puts the column first"},
        {"", "2\u00d72 SparseMatrixCSC{Int64, Int64} with 4 stored entries:\n 1  2\n 3  4\n",
         "as it is displayed"},
        {"", "  Coords\tValues\n  (0, 0)\t4.0\n", "scipy.io.mmwrite"},
        {"", BANNER "% symmetric, lower triangle\n2 2 3\n" LOWER_FROM_1,
         "sample:2: '% symmetric, lower triangle' fits the one"},
        {"input-format=mtx", "% symmetric\n2 2 3\n" LOWER_FROM_1, "sample:1: '% symmetric' fits the one"},
        {"", BANNER "% zero-based\n3 3 3\n" LOWER_FROM_1, "sample:2: '% zero-based' fits the entries"},
    };
    for (size_t i = 0; i < COUNT(all); i++)
        assert_refused(read_case(all[i]), all[i][2]);
}

static void lets_an_option_settle_it(void **state)
{
    (void)state;
    static cases all = {
        {"directed", "# symmetric\n" LOWER_FROM_0, LOWER},
        {"undirected=false", "# lower triangle\n" LOWER_FROM_0, LOWER},
        {"undirected", "# lower triangle\n" LOWER_FROM_0, MIRRORED},
        {"directed", BANNER "% symmetric\n2 2 3\n" LOWER_FROM_1, LOWER},
        {"index-base=0", "# 1-based\n" LOWER_FROM_0, LOWER},
        {"shape=2x5", "# shape (2, 2), 1-based\n" WIDE_FROM_1, WIDE},
        {"shape=4", "4 2\n0 1 1\n2 1 1\n", "4x4 1,2=1 3,2=1"},
        {"shape=3", "0 0 4\n1 2 0\n", "3x3 1,1=4 2,3=0"},
        {"input-format=table", "# nnz: 9\n" LOWER_FROM_0, LOWER},
        {"directed", "# Cholesky L of an SPD matrix\n" LOWER_FROM_0, LOWER},
        {"shape=3", "# 5 rows, 3 columns\n" GENERAL_FROM_0, GENERAL},
        {"columns=col,row,value", "# 1:col 2:row 3:value\n0 0 4\n2 1 -1\n", "3x3 1,1=4 2,3=-1"},
        {"input-format=table", "0,1,2\n1,1,5\n", "2x2 1,2=2 2,2=5"},
    };
    assert_read(all, COUNT(all));
}

static void gives_no_hint_that_loses_something(void **state)
{
    (void)state;
    struct outcome outcome = read_matrix_text("1 1 4 1\n2 2 5 -2\n");
    assert_refused(outcome, "row,col,value,imag");
    assert_null(strstr(outcome.error.message, "skip"));
    for (const char *const *text =
             COMMENTS("# skew-symmetric part of A\n1 0 2\n", "# symmetric\n# skew-symmetric part\n1 0 2\n",
                      "# skew-Hermitian\n1 0 2\n", "# Hermitian operator\nrow,col,re,im\n1,0,2,3\n",
                      "# lower triangle\nrow,col,re,im\n1,0,2,3\n");
         *text; text++) {
        outcome = read_matrix_text(*text);
        assert_refused(outcome, "list both triangles");
        assert_null(strstr(outcome.error.message, "--undirected"));
    }
    assert_refused(read_matrix_text("1,1, 1,1, 4.0\n1,2, 1,1, -1.0\n"), "FORMAT=COORDINATE");
    assert_refused(read_matrix_text("p edge 3 1\ne 1 2\n"), "\"# undirected, 1-based, nodes:\", $3");
    assert_matrix(read_matrix_text("# undirected, 1-based, nodes: 3\n1 2 \n"), "3x3 1,2=1 2,1=1");
    assert_matrix(read_matrix_text("# 3 2\n0 1\n1 2\n"), "3x3 1,2=1 2,3=1");
}

/* The comments after the last entry straddle two blocks. */
static void hears_a_footer_on_any_team(void **state)
{
    (void)state;
    enum { LINES = 100000 };
    static char text[8 * LINES + 100];
    char *at = text;
    for (int line = 0; line < LINES; line++)
        at = stpcpy(at, line == LINES / 2 ? "# 9 x 9 matrix\n" : "1 0\n");
    at = stpcpy(at, "# undirected\n");
    at = (char *)memset(at, '\n', 3 * (size_t)LINES) + 3 * (size_t)LINES;
    stpcpy(at, "# 3 nodes\n");
    for (int threads = 1; threads <= 2; threads++)
        assert_matrix(read_matrix_on(threads, text), "3x3 1,2=99999 2,1=99999");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_a_symmetry),
        cmocka_unit_test(follows_a_size),
        cmocka_unit_test(follows_the_columns),
        cmocka_unit_test(passes_over_talk_of_other_things),
        cmocka_unit_test(asks_where_prose_could_change_the_matrix),
        cmocka_unit_test(quotes_what_it_cannot_follow),
        cmocka_unit_test(lets_an_option_settle_it),
        cmocka_unit_test(gives_no_hint_that_loses_something),
        cmocka_unit_test(hears_a_footer_on_any_team),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
