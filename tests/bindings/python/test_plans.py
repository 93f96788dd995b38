"""What a plan holds, and what it refuses."""
import concurrent.futures
import gc
import itertools
import pickle
import sys
import threading
import tracemalloc
import unittest
import weakref

import numpy as np
import scipy.sparse

import spmvclient
from samples import assert_same, laplacian, matrix, numbers, shuffled


class Permutation(unittest.TestCase):
    def test_a_given_ordering_serves_the_transpose_too(self):
        a, x = scipy.sparse.csr_matrix(matrix()[:, :12]), numbers(12)
        order = np.random.default_rng(1).permutation(12).astype(np.int32)
        plan = spmvclient.plan(a, kernel="sell/given", permutation=order)
        order[:] = 0
        for product, expected in (plan, a), (plan.T, a.T), (pickle.loads(pickle.dumps(plan)), a):
            self.assertEqual(product.info.reordering, "given")
            assert_same(product @ x, expected @ x)

    def test_anything_else_is_refused(self):
        a = scipy.sparse.identity(3, format="csr")
        for order, cause in ([0, 1], "3 rows"), ([0, 1, 3], "from 0 to 2"), ([1, 0, 1], "both 1"):
            with self.assertRaisesRegex(ValueError, cause):
                spmvclient.plan(a, permutation=order)
        with self.assertRaisesRegex(TypeError, "integers"):
            spmvclient.plan(a, permutation=[0, 1, 2.5])


class Ownership(unittest.TestCase):
    def test_borrowed_arrays_live_as_long_as_the_plan(self):
        a, x = matrix(), numbers(12)
        expected = a.T @ x
        arrays = [weakref.ref(array) for array in (a.indptr, a.indices, a.data)]
        transpose = spmvclient.plan(a, copy=False).T
        del a
        gc.collect()
        self.assertTrue(all(array() is not None for array in arrays))
        assert_same(transpose @ x, expected)
        del transpose
        self.assertTrue(all(array() is None for array in arrays))

    def test_a_plan_holds_what_it_was_given(self):
        def change_one(a):
            a.data.flat[7] += 1

        def thin_out(a):
            a.data[::3] = 0
            a.eliminate_zeros()

        def wipe(a):
            a.data[...], a.indices[:] = 0, 0

        x = numbers(12, "float32")
        options = {}, {"copy": True}, {"max_extra_bytes": 1e6}
        for form, kernel, change, option in itertools.product(
                ["csr", "csc", "bsr"], ["csr/plain", "sell"], [change_one, thin_out, wipe], options):
            with self.subTest(form=form, kernel=kernel, change=change.__name__, **option):
                a = matrix(12, 12, "float32").asformat(form)
                dense, plan = a.toarray(), spmvclient.plan(a, kernel=kernel, **option)
                change(a)
                for vector in x, x.astype("float64"):
                    assert_same(plan @ vector, dense @ vector)
                    assert_same(plan.T @ vector, dense.T @ vector)

    def test_a_plan_that_borrows_says_so_and_notices_rescaling(self):
        options = {"copy": False}, {"max_extra_bytes": 1}
        for option, kernel in zip(options, ["sell", "csr/plain"]):
            a, x = matrix(), numbers(18)
            plan = spmvclient.plan(a, kernel=kernel, **option)
            self.assertIn("borrows", plan.info.reason)
            a *= 2
            self.assertRaises(spmvclient.MatrixChangedError, plan.matvec, x)
            plan.update_values(a)
            assert_same(plan @ x, a @ x)

    def test_scipy_may_tidy_the_original(self):
        a = scipy.sparse.csr_matrix(([1.0, 2.0, 4.0, 8.0], [1, 0, 1, 0], [0, 3, 4]))
        plan = spmvclient.plan(a, kernel="sell")
        a.sum_duplicates()
        assert_same(plan @ np.array([1.0, 10.0]), np.array([52.0, 8.0]))
        assert_same(plan.T @ np.array([1.0, 10.0]), np.array([82.0, 5.0]))

    def test_pickling(self):
        a, x = matrix(), numbers(12)
        assert_same(pickle.loads(pickle.dumps(spmvclient.plan(a).T)) @ x, a.T @ x)

    def test_info(self):
        info = spmvclient.plan(laplacian(30), kernel="sell", threads=3).info
        self.assertRegex(info.kernel, "^sell/")
        self.assertEqual((info.threads, info.used_daemon), (3, False))
        self.assertTrue(info.reason and info.extra_bytes > 0 and info.setup_seconds > 0)

    def test_a_transpose_has_a_plan_of_its_own(self):
        plan = spmvclient.plan(scipy.sparse.vstack([laplacian(30)] * 2, format="csr"), kernel="sell")
        self.assertRegex(plan.T.info.kernel, "^sell/")
        self.assertNotEqual(plan.T.info, plan.info)
        self.assertEqual(plan.T.info, plan.H.info)

    def test_a_transpose_keeps_the_budget(self):
        a, x = laplacian(100), numbers(10000)
        plan = spmvclient.plan(a, 100000, max_extra_bytes=1)
        assert_same(plan.T @ x, a.T @ x)
        self.assertLess(plan.T.info.extra_bytes, 20000)
        self.assertIn("untuned", plan.T.info.reason)


class Budget(unittest.TestCase):
    a = laplacian(100)

    def test_copies_count_and_are_reported(self):
        unsorted, x = shuffled(self.a), numbers(10000)
        values_bytes = 8 * self.a.nnz
        rows_bytes = 12 * self.a.nnz + 4 * 10001
        for a, options, copied_bytes in [(unsorted, {}, rows_bytes), (self.a.tocoo(), {}, rows_bytes),
                                         (self.a, {"copy": True}, rows_bytes),
                                         (self.a.astype("int32"), {}, values_bytes)]:
            with self.subTest(form=a.format, dtype=a.dtype, **options):
                self.assertRaisesRegex(MemoryError, "max_extra_bytes", spmvclient.plan, a,
                                       max_extra_bytes=copied_bytes - 1, **options)
                tracemalloc.start()
                plan = spmvclient.plan(a, 1e5, max_extra_bytes=copied_bytes + 100, **options)
                traced_bytes = tracemalloc.get_traced_memory()[0]
                tracemalloc.stop()
                self.assertAlmostEqual(traced_bytes, copied_bytes, delta=20000)
                self.assertAlmostEqual(plan.info.extra_bytes, copied_bytes, delta=100)
                assert_same(plan @ x, self.a @ x)

    def test_one_copy_is_made_if_it_fits(self):
        rows_bytes = 12 * self.a.nnz + 4 * 10001
        for a, limit, copied_bytes in [(self.a, 0, rows_bytes), (self.a.tocoo(), 0, rows_bytes),
                                       (self.a, rows_bytes, rows_bytes), (self.a, rows_bytes - 1, 0)]:
            plan = spmvclient.plan(a, 1, max_extra_bytes=limit)
            self.assertAlmostEqual(plan.info.extra_bytes, copied_bytes, delta=100)

    def test_a_wider_plan_counts(self):
        plan = spmvclient.plan(self.a.astype("float32"), max_extra_bytes=1)
        self.assertRaisesRegex(MemoryError, "max_extra_bytes", plan.matvec, numbers(10000))

    def test_an_update_counts(self):
        whole, x = 2 * self.a.astype("int32"), numbers(10000)
        plan = spmvclient.plan(self.a, max_extra_bytes=1)
        self.assertRaisesRegex(MemoryError, "max_extra_bytes", plan.update_values, whole)
        assert_same(plan @ x, self.a @ x)
        limit = 8 * self.a.nnz + 100
        plan = spmvclient.plan(self.a, 1e5, max_extra_bytes=limit)
        plan.update_values(whole)
        assert_same(plan @ x, whole @ x)
        self.assertLessEqual(plan.info.extra_bytes, limit)


class Threads(unittest.TestCase):
    def test_the_gil_is_released(self):
        """With no forced switches, another thread runs only while this one has let go of the GIL."""
        plan, x = spmvclient.plan(laplacian(300), threads=1), numbers(90000)
        go, ran = threading.Event(), []
        other = threading.Thread(target=lambda: go.wait() and ran.append(True))
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        other.start()
        go.set()
        for _ in range(10000):
            if not ran:
                plan @ x
        self.assertTrue(ran)

    def test_products_see_whole_updates(self):
        a, x = laplacian(60), numbers(3600)
        plan, once = spmvclient.plan(a, kernel="sell", threads=1), a @ x

        def step(number):
            if number % 10 == 0:
                plan.update_values(a.data * (1 + number % 20 // 10))
            y = (plan.T if number % 2 else plan) @ x
            return np.array_equal(y, once) or np.array_equal(y, 2 * once)

        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            self.assertTrue(all(pool.map(step, range(400))))


class Mistakes(unittest.TestCase):
    def test_matrices(self):
        self.assertRaisesRegex(TypeError, "sparse", spmvclient.plan, np.eye(2))
        self.assertRaisesRegex(TypeError, "not supported", spmvclient.plan, matrix(dtype="longdouble"))
        self.assertRaisesRegex(TypeError, "do not fit", spmvclient.plan, matrix() * 1j, dtype="float64")
        for name, words in ("indptr", "indptr has"), ("indices", "entries"), ("data", "entries"):
            a = matrix()
            setattr(a, name, getattr(a, name)[:-1])
            self.assertRaisesRegex(ValueError, words, spmvclient.plan, a)
        a = laplacian(3)
        a.indices[-1] = 9
        self.assertRaisesRegex(ValueError, "row 8", spmvclient.plan, a)

    def test_matrices_that_scipy_would_have_to_convert(self):
        for form, name, words in [("csc", "indices", "0 to 8"), ("coo", "row", "0 to 8"),
                                  ("csr", "indptr", "never decrease")]:
            a = laplacian(3).asformat(form)
            getattr(a, name)[1] = 1 << 30
            a.has_canonical_format = False
            self.assertRaisesRegex(ValueError, words, spmvclient.plan, a)

    def test_counts_may_be_whole_floats(self):
        plan = spmvclient.plan(matrix(), 1e4, max_extra_bytes=1e9, kernel="csr", threads=3.0)
        self.assertEqual(plan.info.threads, 3)
        for value, error in (2.5, ValueError), (np.nan, ValueError), (np.inf, ValueError), ("9", TypeError):
            self.assertRaisesRegex(error, "max_extra_bytes", spmvclient.plan, matrix(), max_extra_bytes=value)

    def test_options(self):
        for name, value in ("expected_calls", -1), ("threads", -1), ("effort", "much"), ("order", "K"):
            self.assertRaisesRegex(ValueError, name, spmvclient.plan, matrix(), **{name: value})
        self.assertRaisesRegex(spmvclient.NotApplicableError, "nonesuch", spmvclient.plan, matrix(),
                               kernel="nonesuch")

    def test_operands(self):
        plan, x = spmvclient.plan(matrix(12, 12)), numbers(12)
        for wrong in x[1:], numbers((11, 2)):
            self.assertRaises(ValueError, plan.__matmul__, wrong)
            self.assertRaisesRegex(ValueError, "mismatch", plan.apply, wrong)
        for dtype in str, object, np.longdouble:
            self.assertRaises(TypeError, plan.__matmul__, x.astype(dtype))
        self.assertRaisesRegex(TypeError, "real", plan.apply, x, alpha=1j)
        self.assertRaisesRegex(ValueError, "beta", plan.apply, x, beta=1)
        self.assertRaisesRegex(TypeError, "float64", plan.apply, x, out=numbers(12, "float32"))
        for out, words in [(numbers(11), "shape"), (numbers(24)[::2], "contiguous"), (x, "overlap"),
                           (np.frombuffer(x.tobytes()), "writable")]:
            self.assertRaisesRegex(ValueError, words, plan.apply, x, out=out)


if __name__ == "__main__":
    unittest.main()
