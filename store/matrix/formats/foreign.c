/* Formats that are known but not read, and the way out of each. */
#include "store/matrix/formats/formats.h"
#include "store/matrix/formats/petsc/values.h"

#include <strings.h>

#define THEN_WRITE ", and write it with scipy.io.mmwrite"
#define WITH_PANDAS(reader) "convert it with pandas." reader "(FILE).to_csv(OUT, index=False)"
#define FROM_R "load it in R, and write it with Matrix::writeMM"
#define FROM_NETWORKX(reader) "load it with networkx." reader " and to_scipy_sparse_array" THEN_WRITE
#define FROM_DIMACS(kind, letter)                                                                            \
    "convert it with awk '/^p / {print \"# " kind ", 1-based, nodes:\", $3} /^" letter                       \
    " / {print $2, $3, $4}'"
#define UNPACK "unpack it; gzip, bzip2, xz, zstd, tar and zip are read"

static bool starts_with(const struct source *source, size_t offset, const char *signature, size_t length)
{
    return source->head_bytes >= offset + length && memcmp(source->head + offset, signature, length) == 0;
}

#define STARTS_WITH(source, offset, signature) starts_with(source, offset, signature, sizeof(signature) - 1)

/* Five 32-bit numbers in either byte order: a type code, the shape, whether complex, and the name's length.
 */
static bool is_matlab_4(const struct source *source)
{
    uint32_t words[5];
    if (source->head_bytes <= sizeof words)
        return false;
    memcpy(words, source->head, sizeof words);
    for (int order = 0; order < 2; order++) {
        if (words[0] <= 4052 && words[3] <= 1 && words[4] >= 2 && words[4] <= 64 && source->head[20] >= 'A')
            return true;
        for (int i = 0; i < 5; i++)
            words[i] = __builtin_bswap32(words[i]);
    }
    return false;
}

static bool is_pickle(const struct source *source)
{
    return source->head_bytes > 2 && source->head[0] == 0x80 && source->head[1] >= 2 && source->head[1] <= 5;
}

static bool is_r_data(const struct source *source)
{
    return STARTS_WITH(source, 0, "X\n\0\0\0") || STARTS_WITH(source, 0, "RDX2\n") ||
           STARTS_WITH(source, 0, "RDX3\n") || STARTS_WITH(source, 0, "RDA2\n") ||
           STARTS_WITH(source, 0, "RDA3\n");
}

/* By the name of the zip archive's first member. */
static bool is_spreadsheet(const struct source *source)
{
    enum { NAME_OFFSET = 30 };
    return STARTS_WITH(source, 0, "PK\3\4") &&
           (STARTS_WITH(source, NAME_OFFSET, "[Content_Types].xml") ||
            STARTS_WITH(source, NAME_OFFSET, "mimetype") || STARTS_WITH(source, NAME_OFFSET, "xl/") ||
            STARTS_WITH(source, NAME_OFFSET, "_rels/") || STARTS_WITH(source, NAME_OFFSET, "docProps/"));
}

static bool is_petsc_vector(const struct source *source)
{
    enum { PETSC_CLASS_VECTOR = 1211214 };
    return source->head_bytes >= 8 && (petsc_integer(source->head, 4) == PETSC_CLASS_VECTOR ||
                                       petsc_integer(source->head, 8) == PETSC_CLASS_VECTOR);
}

static bool has_line(const struct source *source, const char *start)
{
    const char *at = (const char *)source->head, *end = at + source->head_bytes;
    for (size_t length = strlen(start); (size_t)(end - at) >= length; at++) {
        if (strncasecmp(at, start, length) == 0)
            return true;
        at = memchr(at, '\n', (size_t)(end - at));
        if (!at)
            break;
    }
    return false;
}

/* Its header is comments, so its body would pass for a table. That of one dense row or column is a vector. */
static bool is_octave_text(const struct source *source)
{
    bool is_vector = (has_line(source, "# type: matrix") &&
                      (has_line(source, "# columns: 1\n") || has_line(source, "# rows: 1\n"))) ||
                     has_line(source, "# type: scalar");
    return has_line(source, "# name: ") && has_line(source, "# type: ") && !is_vector;
}

#define SIGNED(text) .signature = (text)
#define LINE(text) .signature = (text), .is_text = true

static const struct foreign_format foreign_formats[] = {
    {"MATLAB 7.3", "save it with -v7, load it with scipy.io.loadmat" THEN_WRITE, SIGNED("MATLAB 7.3")},
    {"MATLAB", "convert it with scipy.io.loadmat and scipy.io.mmwrite", SIGNED("MATLAB 5.0 MAT")},
    {"MATLAB 4", "convert it with scipy.io.loadmat and scipy.io.mmwrite", .recognise = is_matlab_4},
    {"HDF5", "load it with h5py, or if it is .h5ad with anndata" THEN_WRITE, SIGNED("\x89HDF")},
    {"NetCDF", "load it with scipy.io.netcdf_file" THEN_WRITE, SIGNED("CDF\1")},
    {"NetCDF", "load it with scipy.io.netcdf_file" THEN_WRITE, SIGNED("CDF\2")},
    {"NumPy .npy", "load it with numpy.load" THEN_WRITE ", or a vector with numpy.savetxt",
     SIGNED("\x93NUMPY")},
    {"Python pickle", "if you trust it, load it in Python" THEN_WRITE, .recognise = is_pickle},
    {"R data", FROM_R, .recognise = is_r_data},
    {"Parquet", WITH_PANDAS("read_parquet"), SIGNED("PAR1")},
    {"Arrow", WITH_PANDAS("read_feather"), SIGNED("ARROW1")},
    {"Excel .xls", "save the sheet as CSV", SIGNED("\xd0\xcf\x11\xe0")},
    {"Excel .xlsx and OpenDocument", "save the sheet as CSV", .recognise = is_spreadsheet},
    {"SQLite", "export the table with sqlite3 -csv", SIGNED("SQLite format 3")},
    {"Octave binary", "save it with -v7, load it with scipy.io.loadmat" THEN_WRITE, SIGNED("Octave-1-")},
    {"PETSc binary vector", "load it with PetscBinaryIO.py, and write it with numpy.savetxt",
     .recognise = is_petsc_vector},
    {"7-Zip", UNPACK, SIGNED("7z\xbc\xaf")},
    {"RAR", UNPACK, SIGNED("Rar!\x1a")},
    {"LZ4", UNPACK, SIGNED("\x04\x22\x4d\x18")},
    {"lzip", UNPACK, SIGNED("LZIP\1")},
    {"compress .Z", UNPACK, SIGNED("\x1f\x9d")},
    {"Octave sparse vector", "save full(x)", LINE("# type: sparse "), .is_table = true},
    {"Octave text", "make the matrix with sparse or spconvert, and save that with save -text",
     .is_text = true, .recognise = is_octave_text},
    {"PETSc sparse", "give a vector", LINE("zzz = ["), .is_table = true},
    {"PETSc ASCII", "save it with -mat_view binary:FILE", LINE("Mat Object:")},
    {"PETSc ASCII", "save it with -mat_view binary:FILE", LINE("%Mat Object:")},
    {"Pajek", FROM_NETWORKX("read_pajek"), LINE("*Vertices ")},
    {"GML", FROM_NETWORKX("read_gml"), LINE("graph [")},
    {"Graphviz", FROM_NETWORKX("nx_pydot.read_dot"), LINE("digraph ")},
    {"DIMACS", FROM_DIMACS("directed", "a"), LINE("p sp ")},
    {"DIMACS", FROM_DIMACS("directed", "a"), LINE("p max ")},
    {"DIMACS", FROM_DIMACS("undirected", "e"), LINE("p edge ")},
    {"DIMACS", FROM_DIMACS("undirected", "e"), LINE("p col ")},
    {"HTML", "a download may have failed, so fetch the matrix again", LINE("<!DOCTYPE html")},
    {"HTML", "a download may have failed, so fetch the matrix again", LINE("<html")},
    {"XML", "if it is GraphML, " FROM_NETWORKX("read_graphml"), LINE("<?xml")},
    {"JSON", "load it in Python" THEN_WRITE, LINE("{")},
    {"JSON", "load it in Python" THEN_WRITE, LINE("[[")},
    {"Git LFS pointer", "fetch the matrix itself with git lfs pull", LINE("version https://git-lfs")},
};

const struct foreign_format *foreign_format_of(const struct source *source, bool is_text)
{
    for (size_t i = 0; i < sizeof foreign_formats / sizeof *foreign_formats; i++) {
        const struct foreign_format *format = &foreign_formats[i];
        if (format->is_text != is_text)
            continue;
        if (format->recognise ? format->recognise(source)
            : is_text         ? has_line(source, format->signature)
                              : source_starts_with(source, format->signature))
            return format;
    }
    return NULL;
}

bool foreign_refuse(struct source *source)
{
    const struct foreign_format *format = foreign_format_of(source, false);
    if (!format)
        format = foreign_format_of(source, true);
    if (format)
        return REFUSE(source, WHOLE_FILE, "%s files are not read; %s", format->name, format->remedy);
    enum { LOOKED_AT_BYTES = 32 };
    return !memchr(source->head, 0,
                   source->head_bytes < LOOKED_AT_BYTES ? source->head_bytes : LOOKED_AT_BYTES) ||
           REFUSE(source, WHOLE_FILE,
                  "this is binary data, in no format that is known; if it is text, "
                  "as in UTF-32 or in UTF-16 without a byte-order mark, save it as UTF-8");
}
