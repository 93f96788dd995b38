#include "store/matrix/text/statements.h"

#define FROM_0 [TOPIC_BASE] = BASE_ZERO
#define FROM_1 [TOPIC_BASE] = BASE_ONE
#define GENERAL [TOPIC_SYMMETRY] = SYMMETRY_GENERAL
#define SYMMETRIC [TOPIC_SYMMETRY] = SYMMETRY_EQUAL
#define UNDIRECTED SYMMETRIC, [TOPIC_GRAPH] = true
#define TRIANGLE [TOPIC_LISTING] = LISTS_TRIANGLE
#define SIGNED(symmetry) [TOPIC_SYMMETRY] = SYMMETRY_##symmetry, [TOPIC_SIGNED] = true
#define DIALECT(name) [TOPIC_DIALECT] = DIALECT_##name

#define ROWS "rows|nrows|nrow|numrows|nr"
#define COLS "cols|columns|ncols|ncol|numcols|nc"
#define ENTRIES "nnz|nonzeros|nonzero|nonzeroes|entries"
#define VERTICES "nodes|vertices|nv"
#define EDGES "edges|arcs|ne"
#define SHAPE "size|shape|dim|dims|dimension|dimensions"
#define FLAG "symmetric|symmetry|sym|symm|issymmetric"
#define YES " : true|yes|t|y|1"
#define NO " : false|no|f|n|0|none|general"
#define BASED "based|indexed|origin"
#define COUNTED "start|starts|starting|count|counts|counted|counting|numbered|indexed|indices|ids"
#define WEIGHTS                                                                                              \
    "unweighted|positive|posweighted|signed|multisigned|weighted|multiweighted|dynamic|multiposweighted"
#define DISPLAYED(remedy) "heads a matrix as it is displayed, rounded or in part; save it with " remedy

const char neutral_words[] = "a|an|the|this|is|are|has|of|with|and|only|number|num|n|total|file|stored|"
                             "listed|index|indices|indexing|ids|"
                             "adjacency|laplacian|normalized|stiffness|coo|triplets|format|edges|"
                             "matrix|graph|network|edge|list|vector|rhs|x|b|sparse|square|real|complex|"
                             "positive|definite|simple|" WEIGHTS;

const struct wording wordings[] = {
    /* Octave, which lists every entry whatever the variable's name says. */
    {"^ type sparse complex matrix $", .says = {GENERAL, FROM_1, DIALECT(PAIRS)}},
    {"^ type sparse matrix $", .says = {GENERAL, FROM_1}},
    {"^ type sparse bool matrix $", .says = {GENERAL, FROM_1}},
    {"^ type matrix $", .says = {DIALECT(DENSE)},
     .refusal = "means a dense array; make the matrix with sparse or spconvert, and save that"},
    {"^ type complex|float matrix $", .says = {DIALECT(DENSE)}},
    {"^ type float complex matrix $", .says = {DIALECT(DENSE)}},

    /* The PACE challenges' variant of DIMACS. */
    {"^ p tw|td|ds|cep V E $", .says = {UNDIRECTED, FROM_1}},

    /* KONECT and Network Repository. */
    {"^ sym " WEIGHTS, .says = {UNDIRECTED, FROM_1, DIALECT(KONECT)}},
    {"^ sym $", .says = {UNDIRECTED, FROM_1, DIALECT(KONECT)}},
    {"^ asym", .says = {GENERAL, FROM_1, DIALECT(KONECT)}},
    {"^ bip", .says = {GENERAL, FROM_1, DIALECT(KONECT), [TOPIC_GRAPH] = true}},
    {"^ E R C $", .within = DIALECT_KONECT},

    /* PETSc's view for MATLAB. */
    {"^ zzz zeros # # $", .says = {FROM_1, DIALECT(SCRIPT)}},

    /* R's Matrix, whose classes are as dsCMatrix. */
    {"of class ?s?matrix", .says = {SYMMETRIC, FROM_1}},
    {"of class ???matrix", .says = {FROM_1}},

    /* FreeFEM. */
    {"first line n m is symmetic|symmetric nnz|nbcoef", .says = {FROM_1, DIALECT(MORSE)}},
    {"^ R C 0 N $", .within = DIALECT_MORSE},
    {"^ R C 1 N $", .within = DIALECT_MORSE, .says = {SYMMETRIC}},
    {"^ R C N 0 0 # # $", .is_of_sizes = true, .says = {FROM_0}},
    {"^ R C N 0 1 # # $", .is_of_sizes = true, .says = {FROM_1}},
    {"^ R C N 1 0 # # $", .is_of_sizes = true, .says = {FROM_0, SYMMETRIC}},
    {"^ R C N 1 1 # # $", .is_of_sizes = true, .says = {FROM_1, SYMMETRIC}},

    /* hypre's first and last row and column. */
    {"^ 0 R 0 C $", .is_of_sizes = true, .added = 1, .says = {FROM_0, DIALECT(HYPRE)}},
    {"^ 1 R 1 C $", .is_of_sizes = true, .says = {FROM_1, DIALECT(HYPRE)}},
    {"^ # # # # $", .is_of_sizes = true,
     .refusal = "is no entry; if it is hypre's line of ranges, this is one process's part, so print the "
                "matrix from a single process"},

    /* LinBox's SMS. */
    {"^ R C m|i|r|p $", .says = {FROM_1, DIALECT(SMS)}},

    {"^ " ROWS "|m|n " COLS "|m|n " ENTRIES "|nz|l $", .says = {DIALECT(SIZES_BELOW)}},
    {"^ R C N $", .within = DIALECT_SIZES_BELOW},
    {"^ X Y Z $", .is_loose = true},
    {"^ X Y $", .is_loose = true},
    {"^ X $", .is_of_sizes = true},
    {"^ # # #", .is_of_sizes = true, .refusal = "is no entry, and no line of sizes that is known"},

    {"^ coords values $", .refusal = DISPLAYED("scipy.io.mmwrite")},
    {"^ # x # sparsematrixcsc", .refusal = DISPLAYED("MatrixMarket.mmwrite")},
    {"^ compressed column sparse rows", .refusal = DISPLAYED("save -text")},

    /* The order of the columns. */
    {"1 col|column|j|target 2 row|i|source", .says = {[TOPIC_SWAP] = true}},
    {"column|col|field 1 : col|column|j|target", .says = {[TOPIC_SWAP] = true}},
    {"col|column|target row|source value|val|weight", .says = {[TOPIC_SWAP] = true}},

    /* Sizes. */
    {ROWS "|m " COLS "|n " ENTRIES " R C N", .says = {0}},
    {ROWS "|m " COLS "|n R C", .says = {0}},
    {"R " ROWS " C " COLS, .says = {0}},
    {"R " ROWS " x|by|and C " COLS, .says = {0}},
    {ROWS " R " COLS " C", .says = {0}},
    {"m R n C", .is_common = true},
    {"n V " ENTRIES " N", .says = {0}},
    {"n R m C", .is_loose = true, .is_common = true},
    {"v : V e : E", .says = {0}},
    {VERTICES " V " EDGES " E", .says = {0}},
    {"V " VERTICES " E " EDGES, .says = {0}},
    {"matrix " SHAPE " R x|by C", .says = {0}},
    {"matrix of " SHAPE " R x|by C", .says = {0}},
    {"matrix " SHAPE " R C", .says = {0}},
    {"matrix " SHAPE "|order V", .says = {0}},
    {"matrix of order V", .says = {0}},
    {"matrix|shape R x|by C", .says = {0}},
    {"R x|by C matrix|sparse", .says = {0}},
    {"shape R C", .says = {0}},
    {"size|dim ? R C", .says = {0}},
    {"torch size R C", .says = {0}},
    {SHAPE " R x|by C", .is_common = true},
    {SHAPE " R C", .is_common = true},
    {"R x|by C", .is_common = true},
    {SHAPE "|length|len|n L", .is_common = true},
    {"L values|elements", .is_common = true},
    {ROWS " : R", .says = {0}},
    {COLS " : C", .says = {0}},
    {ROWS " is R", .says = {0}},
    {COLS " is C", .says = {0}},
    {ROWS " R", .is_common = true},
    {"R " ROWS, .is_common = true},
    {COLS " C", .is_common = true},
    {"C " COLS, .is_common = true},
    {VERTICES " V", .is_common = true},
    {"vertex|node count V", .is_common = true},
    {"V " VERTICES, .is_common = true},
    {ENTRIES " N", .says = {0}},
    {"N " ENTRIES, .says = {0}},
    {"non zeros|zeroes N", .says = {0}},
    {"N non zeros|zeroes", .says = {0}},
    {EDGES " E", .says = {0}},
    {"E " EDGES, .says = {0}},

    /* The first id. */
    {"0|zero|1|one based on", .is_loose = true},
    {"0|zero " BASED, .says = {FROM_0}},
    {"1|one " BASED, .says = {FROM_1}},
    {"base|indexbase 0|zero", .says = {FROM_0}},
    {"base|indexbase 1|one", .says = {FROM_1}},
    {COUNTED " at|from|with 0|zero", .says = {FROM_0}},
    {COUNTED " at|from|with 1|one", .says = {FROM_1}},
    {"matlab|fortran|julia indexing|indices|numbering", .says = {FROM_1}},

    /* Symmetry. A factor has none, nor need the two sides of a bipartite graph. */
    {"^ ? is symmetric", .says = {SYMMETRIC}},
    {"not|non hermitian", .says = {0}},
    {"hermitian" NO, .says = {0}},
    {FLAG "|undirected" NO, .says = {GENERAL}},
    {"not|non symmetric|undirected", .says = {GENERAL}},
    {"not a|an symmetric|undirected", .says = {GENERAL}},
    {"isn t symmetric|undirected", .says = {GENERAL}},
    {"directed" NO, .says = {UNDIRECTED}},
    {"not|non directed", .says = {UNDIRECTED}},
    {"directed" YES, .says = {GENERAL}},
    {"directed|unsymmetric|nonsymmetric|asymmetric|bipartite", .says = {GENERAL}},
    {"cholesky factor", .says = {GENERAL}},
    {"undirected graph each unordered pair of nodes is saved once",
     .says = {[TOPIC_LISTING] = LISTS_EACH_ONCE}},
    {"undirected" YES, .says = {UNDIRECTED}},
    {"undirected grid|mesh", .says = {UNDIRECTED}},
    {"undirected", .says = {UNDIRECTED}},
    {"bidirectional", .says = {UNDIRECTED}, .is_loose = true},
    {"skew|anti symmetric", .says = {SIGNED(SKEW)}},
    {"skewsymmetric|antisymmetric", .says = {SIGNED(SKEW)}},
    {"skew|anti hermitian", .says = {TRIANGLE, [TOPIC_SIGNED] = true}},
    {"hermitian" YES, .says = {SIGNED(HERMITIAN)}},
    {"hermitian", .says = {SIGNED(HERMITIAN)}},
    {FLAG YES "|symmetric", .says = {SYMMETRIC}},
    {"symmetric|spd", .says = {SYMMETRIC}},
    {FLAG, .says = {SYMMETRIC}, .is_loose = true},
    {"lower|upper|one triangle|half|part", .says = {TRIANGLE}},
    {"lower|upper triangular part|half|portion|only|storage", .says = {TRIANGLE}},
    {"storage|uplo : lower|upper", .says = {TRIANGLE}},
    {"unit|implicit diagonal", .says = {[TOPIC_UNIT_DIAGONAL] = true}},
    {"unitriangular", .says = {[TOPIC_UNIT_DIAGONAL] = true}},
    {0},
};
