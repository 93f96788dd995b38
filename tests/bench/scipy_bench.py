"""Times SciPy's cg and a PageRank loop through a plan and on the SciPy matrix, and compares the results."""
import argparse
import inspect
import os
import re
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import scipy.sparse
import scipy.sparse.linalg

import spmvclient

PETSC_MATRIX = 1211216
MEAN_DEGREE = 16
PAGERANK_STEPS = 50


def read_petsc(path):
    """A matrix of doubles with 32-bit indices, in PETSc's big-endian binary form."""
    with open(path, "rb") as file:
        header = np.fromfile(file, ">i4", 4).tolist()
        if len(header) < 4 or header[0] != PETSC_MATRIX or \
                os.path.getsize(path) < 16 + 4 * header[1] + 12 * header[3]:
            sys.exit(f"{path} is not a whole PETSc matrix with 32-bit indices")
        _, rows, cols, entries = header
        indptr = np.concatenate([[0], np.fromfile(file, ">i4", rows).cumsum()])
        indices = np.fromfile(file, ">i4", entries).astype(np.int32)
        data = np.fromfile(file, ">f8", entries).astype(np.float64)
    return scipy.sparse.csr_matrix((data, indices, indptr), shape=(rows, cols))


def laplacian(side):
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line, format="csr")


def power_law_graph(edges):
    """Row i lists the pages that link to page i. A link may repeat, and then counts as often.

    In-degrees are Pareto with exponent 2.1. A source is page floor(pages u^3) for uniform u, which gives
    out-degrees the exponent 2.5. Pages are then scattered, so that a number says nothing of popularity.
    """
    random = np.random.default_rng(1)
    pages = edges // MEAN_DEGREE
    weights = np.minimum(1 + random.pareto(1.1, pages), pages / 10).cumsum()
    indptr = np.concatenate([[0], np.rint(weights * (edges / weights[-1]))]).astype(np.int64)
    scatter = random.permutation(pages).astype(np.int32)
    indices = np.empty(edges, np.int32)
    for chunk in np.array_split(indices, edges // 2**18 + 1):
        uniform = random.random(len(chunk))
        chunk[:] = scatter[(uniform * uniform * uniform * pages).astype(np.int32)]
    links = scipy.sparse.csr_matrix((np.ones(edges), indices, indptr), shape=(pages, pages))
    links.sum_duplicates()
    return links


def timed(function, *arguments, **keywords):
    started = time.perf_counter()
    result = function(*arguments, **keywords)
    return time.perf_counter() - started, result


def with_peak_bytes(function, *arguments):
    """Also returns the most that the process had resident meanwhile."""
    Path("/proc/self/clear_refs").write_text("5")
    result = function(*arguments)
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()).group(1)), result


def compare(name, ours, theirs, tolerance):
    difference = np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)
    if not difference <= tolerance:
        sys.exit(f"{name} differs from SciPy's by {difference:.1e}")


def run_cg(operator, b, iterations):
    """Returns the seconds per iteration, and x."""
    cg = scipy.sparse.linalg.cg
    never_converge = {"rtol" if "rtol" in inspect.signature(cg).parameters else "tol": 0, "atol": 0}
    steps = []
    seconds, (x, _) = timed(cg, operator, b, maxiter=iterations, callback=lambda _: steps.append(None),
                            **never_converge)
    return seconds / len(steps), x


def bench_cg(a, name, iterations, rounds):
    print(f"cg on {name}: {a.shape[0]} rows, {a.nnz} entries, {rounds} rounds of {iterations} iterations")
    b = np.random.default_rng(1).random(a.shape[0])
    seconds, plan = timed(spmvclient.plan, a, expected_calls=iterations * rounds)
    print(f"  planning  {seconds:.3f} s: {plan.info.kernel} on {plan.info.threads} threads")
    # Only a short run can be compared, since cg magnifies rounding.
    compare("cg's x", run_cg(plan, b, 10)[1], run_cg(a, b, 10)[1], 1e-8)

    def take_turn(operator):
        product_seconds = statistics.median(timed(operator.__matmul__, b)[0] for _ in range(9))
        return run_cg(operator, b, iterations)[0], product_seconds

    times = [(take_turn(a), take_turn(plan)) for _ in range(rounds)]
    (theirs, their_product), (ours, our_product) = 1e3 * np.median(times, axis=0)
    print(f"  SciPy     {theirs:.2f} ms an iteration; a product alone takes {their_product:.2f} ms")
    print(f"  plan      {ours:.2f} ms an iteration; a product alone takes {our_product:.2f} ms")
    ratios = [slow[0] / fast[0] for slow, fast in times]
    print(f"  {statistics.median(ratios):.2f} times as fast, from {min(ratios):.2f} to {max(ratios):.2f}")


def run_pagerank(gather, share):
    rank = np.full(len(share), 1 / len(share))
    for _ in range(PAGERANK_STEPS):
        rank = gather @ (share * rank)
        rank += (1 - rank.sum()) / len(rank)
    return rank


def bench_pagerank(edges):
    links = power_law_graph(edges)
    pages = links.shape[0]
    out_degree = links.T @ np.ones(pages)
    share = np.divide(0.85, out_degree, out=np.zeros(pages), where=out_degree > 0)
    matrix_bytes = links.data.nbytes + links.indices.nbytes + links.indptr.nbytes
    print(f"PageRank: {PAGERANK_STEPS} iterations, {pages} pages, {edges} edges in {links.nnz} entries "
          f"of {matrix_bytes / 1e9:.2f} GB", flush=True)

    def through_plan():
        seconds, plan = timed(spmvclient.plan, links, expected_calls=PAGERANK_STEPS, copy=False)
        print(f"  planning  {seconds:.2f} s: {plan.info.kernel} on {plan.info.threads} threads, "
              f"holding {plan.info.extra_bytes / 1e9:.2f} GB", flush=True)
        return seconds, *timed(run_pagerank, plan, share)

    our_bytes, (planning, ours, our_rank) = with_peak_bytes(through_plan)
    print(f"  plan      {ours:.2f} s, peak memory {our_bytes / 1e9:.2f} GB", flush=True)
    their_bytes, (theirs, their_rank) = with_peak_bytes(timed, run_pagerank, links, share)
    print(f"  SciPy     {theirs:.2f} s, peak memory {their_bytes / 1e9:.2f} GB")
    compare("the rank", our_rank, their_rank, 1e-10)
    print(f"  {theirs / ours:.2f} times as fast, and {theirs / (planning + ours):.2f} with planning")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["cg", "pagerank"])
    parser.add_argument("--matrix", help="a positive definite PETSc binary file; by default a 3D Laplacian")
    parser.add_argument("--iterations", type=int, default=100, help="of cg in each round (%(default)s)")
    parser.add_argument("--rounds", type=int, default=7, help="of cg (%(default)s)")
    parser.add_argument("--edges", type=int, default=10_000_000, help="of the graph (%(default)s)")
    options = parser.parse_args()
    if min(options.iterations, options.rounds) < 1 or options.edges < 1000:
        parser.error("there must be at least 1 iteration, 1 round and 1000 edges")

    os.environ["SPMV_SOCKET"] = "none"  # so that nothing is remembered
    settings = [f"{name}={value}" for name, value in sorted(os.environ.items())
                if name.startswith(("OMP_", "OPENBLAS_"))]
    print(f"spmvclient {spmvclient.__version__}, SciPy {scipy.__version__}, NumPy {np.__version__}",
          *settings)
    if options.only != "pagerank":
        a = read_petsc(options.matrix) if options.matrix else laplacian(60)
        bench_cg(a, Path(options.matrix or "a 3D Laplacian").stem, options.iterations, options.rounds)
    if options.only != "cg":
        bench_pagerank(options.edges)


if __name__ == "__main__":
    main()
