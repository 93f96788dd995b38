#include "store/matrix/text/wordings.h"

#define FROM_0 [TOPIC_BASE] = BASE_ZERO
#define FROM_1 [TOPIC_BASE] = BASE_ONE
#define GENERAL [TOPIC_SYMMETRY] = SYMMETRY_GENERAL
#define SYMMETRIC [TOPIC_SYMMETRY] = SYMMETRY_EQUAL
#define UNDIRECTED SYMMETRIC, [TOPIC_GRAPH] = true
#define TRIANGLE [TOPIC_LISTING] = LISTS_TRIANGLE
#define WHOLE [TOPIC_LISTING] = LISTS_ALL
#define DIALECT(name) [TOPIC_DIALECT] = DIALECT_##name

#define ROWS "rows|nrows|nrow|numrows"
#define COLS "cols|columns|ncols|ncol|numcols"
#define ENTRIES "nnz|nonzeros|nonzeroes|entries"
#define VERTICES "nodes|vertices"
#define EDGES "edges|arcs"
#define SHAPE "size|shape|dim|dims|dimension|dimensions"
#define BASED "based|indexed|origin"
#define COUNTED "start|starts|starting|count|counts|counted|counting|numbered|indexed|indices|ids"
#define WEIGHTS                                                                                              \
    "unweighted|positive|posweighted|signed|multisigned|weighted|multiweighted|dynamic|multiposweighted"
#define DISPLAYED(remedy) "heads a matrix as it is displayed, rounded or in part; save it with " remedy

const char voiding_before[] = "not|non|no|structurally|nearly|almost|grid|mesh|block|per|top|first|last";
const char voiding_after[] =
    BASED "|per|x|grid|mesh|block|blocks|stencil|pattern|structure|sparsity|permutation|"
          "ordering|reordering|scaling|gauss|normalized";

const struct wording wordings[] = {
    /* Octave, where a variable may have any name. */
    {"^ name symmetric|undirected|hermitian|skew", .says = {0}},
    {"^ type sparse complex matrix $", .says = {FROM_1, DIALECT(PAIRS)}},
    {"^ type sparse matrix $", .says = {FROM_1}},
    {"^ type sparse bool matrix $", .says = {FROM_1}},
    {"^ type matrix $",
     .refusal = "means a dense array; make the matrix with sparse or spconvert, and save that"},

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
    {"n m is symmetic|symmetric", .says = {FROM_1, DIALECT(MORSE)}},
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

    /* Sizes. */
    {SHAPE "|matrix R x|by C", .says = {0}},
    {"R x|by C matrix|sparse", .says = {0}},
    {"R x|by C", .is_loose = true},
    {SHAPE " R C", .says = {0}},
    {"m R n C", .is_loose = true},
    {SHAPE "|order|n R", .is_loose = true},
    {ROWS " R", .says = {0}},
    {"R " ROWS, .says = {0}},
    {COLS " C", .says = {0}},
    {"C " COLS, .says = {0}},
    {VERTICES " V", .says = {0}},
    {"V " VERTICES, .says = {0}},
    {ENTRIES " N", .says = {0}},
    {"N " ENTRIES, .says = {0}},
    {"non zeros|zeroes N", .says = {0}},
    {"N non zeros|zeroes", .says = {0}},
    {EDGES " E", .says = {0}},
    {"E " EDGES, .says = {0}},

    /* The first id. */
    {"0|zero " BASED, .says = {FROM_0}},
    {"1|one " BASED, .says = {FROM_1}},
    {"base|indexbase 0|zero", .says = {FROM_0}},
    {"base|indexbase 1|one", .says = {FROM_1}},
    {COUNTED " at|from|with 0|zero", .says = {FROM_0}},
    {COUNTED " at|from|with 1|one", .says = {FROM_1}},
    {"matlab|fortran|julia indexing|indices|numbering", .says = {FROM_1}},

    /* Symmetry. The factor of a symmetric matrix has none, nor need the two sides of a bipartite graph. */
    {"symmetric|undirected|hermitian false|no|0", .says = {GENERAL}},
    {"directed false|no|0", .says = {UNDIRECTED}},
    {"undirected graph each unordered pair", .says = {[TOPIC_LISTING] = LISTS_EACH_ONCE}},
    {"undirected", .says = {UNDIRECTED}},
    {"skew|anti symmetric", .says = {[TOPIC_SYMMETRY] = SYMMETRY_SKEW}},
    {"skewsymmetric|antisymmetric", .says = {[TOPIC_SYMMETRY] = SYMMETRY_SKEW}},
    {"skew|anti hermitian", .says = {TRIANGLE}},
    {"hermitian", .says = {[TOPIC_SYMMETRY] = SYMMETRY_HERMITIAN}},
    {"symmetric|spd", .says = {SYMMETRIC}},
    {"directed|unsymmetric|nonsymmetric|asymmetric|factor|bipartite", .says = {GENERAL}},
    {"lower|upper|one triangle|half|part", .says = {TRIANGLE}},
    {"lower|upper triangular part|half|portion|only|storage", .says = {TRIANGLE}},
    {"saved|listed|stored twice", .says = {WHOLE}},
    {"both triangles|directions|halves", .says = {WHOLE}},
    {"unit|implicit diagonal", .says = {[TOPIC_UNIT_DIAGONAL] = true}},
    {"unitriangular", .says = {[TOPIC_UNIT_DIAGONAL] = true}},
    {0},
};
