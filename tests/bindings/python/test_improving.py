"""Plans that are told no count, and improve as their products add up."""
import concurrent.futures
import os
import pickle
import signal
import threading
import time
import unittest
from unittest import mock

import numpy as np
import scipy.sparse

import spmvclient
from samples import assert_same, laplacian, numbers
from spmvclient import _library

A = scipy.sparse.triu(laplacian(200), -1, format="csr")
X = numbers(40000)


def is_tuned(plan):
    return "Too few" not in plan.info.reason


def multiply(plan, a, times, x=X):
    expected = a @ x
    for _ in range(times):
        assert_same(plan @ x, expected)


class Improving(unittest.TestCase):
    def test_each_operation_is_tuned_after_its_own_16_products(self):
        for a in A, A.tocsc(), A.tocoo(), A.tobsr((2, 2)), A * 1j:
            plan, x = spmvclient.plan(a), X.astype(a.dtype)
            for product, matrix in (plan, a), (plan.H, a.conj().T):
                with self.subTest(form=a.format, dtype=a.dtype, forward=product is plan):
                    first_bytes = product.info.extra_bytes
                    multiply(product, matrix, 16, x)
                    self.assertEqual((is_tuned(product), product.info.extra_bytes), (False, first_bytes))
                    multiply(product, matrix, 2, x)
                    self.assertTrue(is_tuned(product))

    def test_a_child_forked_during_a_product_does_not_wait_for_it(self):
        plan, started, forked = spmvclient.plan(A, threads=1), threading.Event(), threading.Event()
        other = threading.Thread(target=lambda: plan @ X)
        with mock.patch("spmvclient._handles.Handle.apply", lambda *_: (started.set(), forked.wait())):
            other.start()
            started.wait()
        child = os.fork()
        if child == 0:
            try:
                signal.alarm(60)
                multiply(plan, A, 40)
                os._exit(0 if is_tuned(plan) else 1)
            finally:
                os._exit(2)
        forked.set()
        other.join()
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_no_transposed_copy_is_made_at_first(self):
        for a in A, A.tocsc():
            plan = spmvclient.plan(a, copy=False)
            self.assertLess(plan.info.extra_bytes + plan.T.info.extra_bytes, 20000)
            self.assertIn("transposed copy", (plan.T if a is A else plan).info.reason)

    def test_several_vectors_and_a_pickled_plan(self):
        plan = pickle.loads(pickle.dumps(spmvclient.plan(A, vectors=3)))
        self.assertFalse(is_tuned(plan))
        multiply(plan, A, 18, numbers((40000, 3)))
        self.assertTrue(is_tuned(plan))

    def test_a_count_is_kept_until_improve_is_called(self):
        self.assertTrue(is_tuned(spmvclient.plan(A, 1000)) and is_tuned(spmvclient.plan(A, 0)))
        plan = spmvclient.plan(A, 1)
        plan.improve()
        multiply(plan, A, 40)
        self.assertFalse(is_tuned(plan))
        plan.improve()
        self.assertTrue(is_tuned(plan))
        multiply(plan, A, 1)

    def test_a_named_kernel_is_planned_as_for_1000_products(self):
        expected = spmvclient.plan(A, 1000, kernel="sell", effort="predict").info.kernel
        with mock.patch.dict(os.environ, SPMV_KERNEL="sell"):
            preferring = spmvclient.plan(A, effort="predict")
        for plan in preferring, spmvclient.plan(A, kernel="sell", effort="predict"):
            multiply(plan, A, 40)
            plan.improve()
            self.assertEqual(plan.info.kernel, expected)

    def test_reproducible_bits_stay(self):
        plan, x = spmvclient.plan(A / 3, reproducible=True), X / 7
        for product in plan, plan.T:
            self.assertEqual(len({(product @ x).tobytes() for _ in range(40)}), 1)
            self.assertTrue(is_tuned(product))

    def test_a_kernel_outlasts_frequent_updates_only_if_those_were_announced(self):
        for announced in False, True:
            plan = spmvclient.plan(A, values_will_change=announced)
            multiply(plan, A, 24)
            self.assertTrue(is_tuned(plan))
            for factor in 2, 3, 4:
                a = A.copy()
                a.data = numbers(A.nnz) * factor
                plan.update_values(a)
                multiply(plan, a, 10)
            self.assertEqual(is_tuned(plan), announced)

    def test_a_change_behind_the_plan_is_not_hidden(self):
        a = A.copy()
        plan = spmvclient.plan(a, copy=False)
        multiply(plan, a, 16)
        a *= 2
        self.assertRaises(spmvclient.MatrixChangedError, plan.matvec, X)
        plan.update_values(a)
        multiply(plan, a, 18)

    def test_plans_that_grow_share_one_budget(self):
        a = A.copy()
        a.data = np.arange(a.nnz) + 2.0 ** 30
        for limit in 1, 1.5e6, 2.5e6, 4e6, 6e6, 8e6:
            plan = spmvclient.plan(a, copy=False, max_extra_bytes=limit)
            for _ in range(5):
                for product, matrix in (plan, a), (plan.T, a.T):
                    multiply(product, matrix, 14)
                    self.assertLessEqual(plan.info.extra_bytes + plan.T.info.extra_bytes, limit)

    def test_a_plan_that_fails_to_improve_is_replaced(self):
        plan = spmvclient.plan(A)
        with mock.patch.object(_library, "plan_improve", return_value=3):
            multiply(plan, A, 18)
        self.assertTrue(is_tuned(plan))

    def test_improving_is_rare_and_overlaps_no_product(self):
        plan, expected = spmvclient.plan(A, threads=1), A @ X
        under_way, seen = set(), []

        def apply(*arguments, real=_library.apply):
            under_way.add(threading.get_ident())
            time.sleep(1e-4)
            status = real(*arguments)
            under_way.remove(threading.get_ident())
            return status

        def improve(handle, real=_library.plan_improve):
            before = len(under_way)
            status = real(handle)
            seen.append(before + len(under_way))
            return status

        with mock.patch.multiple(_library, apply=apply, plan_improve=improve):
            with concurrent.futures.ThreadPoolExecutor(4) as pool:
                self.assertTrue(all(pool.map(lambda _: np.array_equal(plan @ X, expected), range(300))))
        self.assertEqual(seen, [0] * 5)  # at 16, 32, 64, 128 and 256
        self.assertTrue(is_tuned(plan))


if __name__ == "__main__":
    unittest.main()
