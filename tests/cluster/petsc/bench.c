/* Usage: bench FILE... [PETSC_OPTION...]
 * Times MatMult on plans beside PETSc's own AIJ, and the halo exchange alone. See docs/petsc.md. */
#include "client/mpi/links/links.h"
#include "client/petsc/spmvpetsc.h"
#include "kernels/base/arena.h"
#include "profiler/machine/probe/speeds.h"
#include "tests/cluster/petsc/halo.h"

#include <math.h>

enum lane { AIJ, PLANS, EXCHANGE, MESSAGES, LANES };
enum { ROUNDS = 11 };
#define BATCH_SECONDS 0.03

struct subject {
    Mat matrices[2]; /* for AIJ and for PLANS */
    Vec x, y[2];
    struct halo halo;
};

struct outcome {
    PetscReal seconds[LANES];
    double setup_seconds;
    struct exchange_time predicted;
    double packing_seconds; /* predicted too */
};

static PetscErrorCode time_call(const struct subject *subject, enum lane lane, double *seconds)
{
    if (lane == MESSAGES)
        return halo_time_messages(&subject->halo, seconds);
    double start = MPI_Wtime();
    PetscCall(lane == EXCHANGE ? halo_exchange(&subject->halo, subject->x)
                               : MatMult(subject->matrices[lane], subject->x, subject->y[lane]));
    *seconds = MPI_Wtime() - start;
    return 0;
}

/* Of one call, on the slowest rank. */
static PetscErrorCode time_batch(const struct subject *subject, enum lane lane, int calls, double *seconds)
{
    PetscCallMPI(MPI_Barrier(PETSC_COMM_WORLD));
    *seconds = 0;
    for (int call = 0; call < calls; call++) {
        double call_seconds;
        PetscCall(time_call(subject, lane, &call_seconds));
        *seconds += call_seconds / calls;
    }
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, seconds, 1, MPI_DOUBLE, MPI_MAX, PETSC_COMM_WORLD));
    return 0;
}

/* The lanes take turns, backwards in every other round, and each turn starts with a warm-up. */
static PetscErrorCode race(const struct subject *subject, struct outcome *outcome)
{
    PetscReal times[LANES][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int turn = 0; turn < LANES; turn++) {
            enum lane lane = round % 2 ? LANES - 1 - turn : turn;
            double seconds;
            PetscCall(time_batch(subject, lane, 2, &seconds));
            PetscCall(time_batch(subject, lane, (int)fmax(3, fmin(BATCH_SECONDS / seconds, 1e4)), &seconds));
            times[lane][round] = seconds;
        }
    for (int lane = 0; lane < LANES; lane++) {
        PetscCall(PetscSortReal(ROUNDS, times[lane]));
        outcome->seconds[lane] = times[lane][ROUNDS / 2];
    }
    return 0;
}

static PetscErrorCode check_product(const struct subject *subject, const char *path)
{
    PetscReal error, norm;
    PetscCall(VecAXPY(subject->y[PLANS], -1, subject->y[AIJ]));
    PetscCall(VecNorm(subject->y[PLANS], NORM_INFINITY, &error));
    PetscCall(MatNorm(subject->matrices[AIJ], NORM_INFINITY, &norm));
    PetscCheck(error <= 1000 * PETSC_MACHINE_EPSILON * norm, PETSC_COMM_WORLD, PETSC_ERR_PLIB,
               "%s: the products differ by %g", path, (double)error);
    return 0;
}

static PetscErrorCode print_heading(void)
{
    return PetscPrintf(PETSC_COMM_WORLD, "%-24s %9s %9s %6s %7s %11s %10s %10s %10s %10s\n", "matrix",
                       "AIJ, us", "plans, us", "ratio", "set-up", "halo, us", "predicted", "messages",
                       "staircase", "max-rate");
}

static PetscErrorCode print_outcome(const char *path, const struct subject *subject,
                                    const struct outcome *outcome)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const struct halo *halo = &subject->halo;
    const spmv_plan *diagonal, *off_diagonal;
    const PetscReal *seconds = outcome->seconds;
    int64_t bytes = 0;
    int messages = 0;
    PetscMPIInt rank = halo->rank;

    PetscCall(PetscPrintf(
        PETSC_COMM_WORLD, "%-24.*s %9.1f %9.1f %6.2f %7.0f %11.1f %10.1f %10.1f %10.1f %10.1f\n",
        (int)strcspn(name, "."), name, 1e6 * seconds[AIJ], 1e6 * seconds[PLANS],
        seconds[AIJ] / seconds[PLANS], outcome->setup_seconds / seconds[AIJ], 1e6 * seconds[EXCHANGE],
        1e6 * (outcome->packing_seconds + outcome->predicted.staircase_seconds), 1e6 * seconds[MESSAGES],
        1e6 * outcome->predicted.staircase_seconds, 1e6 * outcome->predicted.max_rate_seconds));
    for (int sender = 0; sender < halo->ranks; sender++) {
        bytes += halo->message_bytes[rank * halo->ranks + sender];
        messages += halo->message_bytes[rank * halo->ranks + sender] > 0;
    }
    PetscCall(spmv_petsc_get_plans(subject->matrices[PLANS], &diagonal, &off_diagonal));
    PetscCall(PetscSynchronizedPrintf(PETSC_COMM_WORLD, "    rank %d: %s + %s; receives %lld bytes from %d\n",
                                      rank, diagonal ? spmv_plan_kernel(diagonal) : "AIJ",
                                      off_diagonal ? spmv_plan_kernel(off_diagonal) : "AIJ", (long long)bytes,
                                      messages));
    PetscCall(PetscSynchronizedFlush(PETSC_COMM_WORLD, PETSC_STDOUT));
    return 0;
}

static bool list_messages(const struct site *site, const int64_t *bytes, struct message *messages,
                          int64_t *count, struct error *error)
{
    for (int to = 0; to < site->ranks; to++)
        for (int from = 0; from < site->ranks; from++, bytes++) {
            if (from == to || *bytes <= 0)
                continue;
            enum link_level level = level_between(site->seats[from], site->seats[to]);
            if (site->links.levels[level].point_count == 0)
                return FAIL(error, ERROR_NOT_APPLICABLE, "the level %s was not measured",
                            link_level_names[level]);
            messages[(*count)++] = (struct message){from, to, *bytes};
        }
    return true;
}

/* The slowest rank's time when this one receives `received_bytes[r]` from each other rank r. */
static bool site_predict(const struct site *site, const int64_t *received_bytes,
                         struct exchange_time *slowest, struct error *error)
{
    struct arena scratch = {0};
    int64_t pairs = (int64_t)site->ranks * site->ranks;
    int64_t *bytes = arena_alloc(&scratch, pairs, sizeof *bytes);
    struct message *messages = arena_alloc(&scratch, pairs, sizeof *messages);
    struct exchange_time *times = arena_alloc(&scratch, site->ranks, sizeof *times);
    struct exchange exchange = {site->ranks, site->seats, 0, messages};
    bool ok = site_agrees(site, (bytes && messages && times) || FAIL(error, ERROR_NO_MEMORY, "out of memory"),
                          error);
    if (ok) {
        MPI_Allgather(received_bytes, site->ranks, MPI_INT64_T, bytes, site->ranks, MPI_INT64_T, site->comm);
        ok = site_agrees(site,
                         list_messages(site, bytes, messages, &exchange.message_count, error) &&
                             exchange_predict(&exchange, &site->links, times, error),
                         error);
    }
    if (ok)
        *slowest = exchange_slowest(times, site->ranks);
    arena_release(&scratch);
    return ok;
}

/* The links are measured anew for each matrix, since a guest's change as its CPUs are moved. */
static PetscErrorCode predict(const struct halo *halo, struct outcome *outcome)
{
    struct exchange_time *predicted = &outcome->predicted;
    struct site site;
    struct error error;
    bool done =
        site_measure(&site, PETSC_COMM_WORLD, 0, &error) &&
        site_predict(&site, halo->message_bytes + (size_t)halo->rank * halo->ranks, predicted, &error);
    site_free(&site);
    PetscCheck(done, PETSC_COMM_WORLD, PETSC_ERR_LIB, "%s", error.message);
    outcome->packing_seconds = exchange_packing_seconds(halo->sent_bytes / (int64_t)sizeof(PetscScalar),
                                                        latency_of_addition(BATCH_SECONDS));
    PetscCallMPI(
        MPI_Allreduce(MPI_IN_PLACE, &outcome->packing_seconds, 1, MPI_DOUBLE, MPI_MAX, PETSC_COMM_WORLD));
    return 0;
}

static PetscErrorCode measure(const char *path, struct subject *subject, double *ratio)
{
    struct outcome outcome;
    PetscCall(MatDuplicate(subject->matrices[AIJ], MAT_COPY_VALUES, &subject->matrices[PLANS]));
    PetscCall(MatCreateVecs(subject->matrices[AIJ], &subject->x, &subject->y[AIJ]));
    PetscCall(VecDuplicate(subject->y[AIJ], &subject->y[PLANS]));
    PetscCall(VecSetRandom(subject->x, NULL));
    PetscCall(halo_create(subject->matrices[AIJ], subject->x, &subject->halo));

    double start = MPI_Wtime();
    PetscCall(spmv_petsc_attach(subject->matrices[PLANS]));
    PetscCallMPI(MPI_Barrier(PETSC_COMM_WORLD));
    outcome.setup_seconds = MPI_Wtime() - start;
    PetscCall(race(subject, &outcome));
    PetscCall(predict(&subject->halo, &outcome));
    PetscCall(check_product(subject, path));
    PetscCall(print_outcome(path, subject, &outcome));
    *ratio = outcome.seconds[AIJ] / outcome.seconds[PLANS];

    PetscCall(halo_destroy(&subject->halo));
    PetscCall(VecDestroy(&subject->x));
    PetscCall(VecDestroy(&subject->y[AIJ]));
    PetscCall(VecDestroy(&subject->y[PLANS]));
    return MatDestroy(&subject->matrices[PLANS]);
}

/* Leaves the ratio as it is for a matrix that is not square. */
static PetscErrorCode measure_file(const char *path, double *ratio)
{
    struct subject subject = {0};
    PetscViewer viewer;
    PetscInt rows, cols;
    PetscCall(MatCreate(PETSC_COMM_WORLD, &subject.matrices[AIJ]));
    PetscCall(MatSetType(subject.matrices[AIJ], MATMPIAIJ));
    PetscCall(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_READ, &viewer));
    PetscCall(MatLoad(subject.matrices[AIJ], viewer));
    PetscCall(PetscViewerDestroy(&viewer));
    PetscCall(MatGetSize(subject.matrices[AIJ], &rows, &cols));
    if (rows == cols)
        PetscCall(measure(path, &subject, ratio));
    return MatDestroy(&subject.matrices[AIJ]);
}

int main(int argc, char **argv)
{
    double logarithms = 0, least = INFINITY;
    int measured = 0, file = 1;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(print_heading());
    for (; file < argc && argv[file][0] != '-'; file++) {
        double ratio = 0;
        PetscCall(measure_file(argv[file], &ratio));
        if (ratio > 0) {
            logarithms += log(ratio);
            least = fmin(least, ratio);
            measured++;
        }
    }
    PetscCheck(measured > 0, PETSC_COMM_WORLD, PETSC_ERR_USER_INPUT, "No square matrix was named");
    PetscCall(PetscPrintf(PETSC_COMM_WORLD,
                          "Geometric mean %.2f, least %.2f, over the %d square of %d matrices.\n",
                          exp(logarithms / measured), least, measured, file - 1));
    return PetscFinalize();
}
