/* Reads one matrix, and prints the seconds taken, the bytes of its arrays, a checksum of their bits, and the
 * peak memory. */
#include "profiler/core/host/system_file.h"
#include "store/matrix/read.h"

#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t checksum(const struct csr *a)
{
    uint64_t sum = 0;
    for (int64_t row = 0; row <= a->rows; row++)
        sum += (uint64_t)csr_start(a, row) * (uint64_t)(2 * row + 1);
    for (int64_t entry = 0; entry < a->nnz; entry++) {
        double value = csr_value(a, entry);
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        sum += (bits + (uint64_t)csr_col(a, entry)) * (uint64_t)(2 * entry + 1);
    }
    return sum;
}

/* Not getrusage, whose peak includes that of the parent before exec. */
static int64_t peak_bytes(void)
{
    char status[8192];
    system_file_read("/proc/self", "status", status, sizeof status);
    const char *line = strstr(status, "VmHWM:");
    return line ? 1024 * strtoll(line + strlen("VmHWM:"), NULL, 10) : 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: time_read FILE\n", stderr);
        return 2;
    }
    struct matrix matrix;
    struct error error;
    double start = omp_get_wtime();
    if (!matrix_read(&matrix, argv[1], NULL, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    double seconds = omp_get_wtime() - start;
    const struct csr *a = &matrix.csr;
    int64_t bytes =
        (a->rows + 1 + a->nnz) * (a->wide_col ? 8 : 4) + a->nnz * (int64_t)value_bytes(a->value_type);
    printf("%.6f %" PRId64 " %" PRIu64 " %" PRId64 "\n", seconds, bytes, checksum(a), peak_bytes());
    matrix_free(&matrix);
    return 0;
}
