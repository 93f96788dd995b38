"""New values reach their places, or are refused."""
import itertools
import pickle
import unittest

import numpy as np
import scipy.sparse

import spmvclient
from samples import assert_same, laplacian, matrix, numbers, shuffled


def untidy_forms(a):
    entries = a.tocoo()
    data, rows, cols = (np.tile(array, 2) for array in (entries.data, entries.row, entries.col))
    twice = scipy.sparse.coo_matrix((data, (rows, cols)), shape=a.shape)
    repeated = scipy.sparse.csr_matrix((a.data.repeat(2), a.indices.repeat(2), 2 * a.indptr), shape=a.shape)
    blocks = scipy.sparse.bsr_matrix((numbers((2, 6, 6)), [2, 0], [0, 2, 2]), shape=a.shape)
    return shuffled(a), shuffled(a.tocsc()), shuffled(a).tocoo(), twice, repeated, blocks


class Updates(unittest.TestCase):
    def test_every_operation_sees_them(self):
        for form, announced in itertools.product(["csr", "csc", "coo", "bsr"], [False, True]):
            with self.subTest(form=form, announced=announced):
                a, x = laplacian(40).astype("float32").asformat(form), numbers(1600)
                plan = spmvclient.plan(a, 100000, values_will_change=announced)
                transpose = plan.T
                assert_same(transpose @ x, a.T @ x)
                for given in a, a if form == "coo" else a.data:
                    a.data[...] = numbers(a.data.shape)
                    plan.update_values(given)
                    assert_same(plan @ x.astype("float32"), a @ x.astype("float32"))
                    assert_same(transpose @ x, a.T @ x)

    def test_from_ones_and_back(self):
        ones, x = matrix(dtype="bool"), numbers(18)
        plan = spmvclient.plan(ones)
        for a in ones * 3, ones, ones * 0.5:
            plan.update_values(a)
            assert_same(plan @ x, a @ x)

    def test_scipy_may_tidy_the_matrix_in_between(self):
        x = numbers(18)
        for number, a in enumerate(untidy_forms(matrix())):
            with self.subTest(number):
                before = a.data.copy()
                plan = spmvclient.plan(a)
                assert_same(a.data, before)
                for tidy in False, True:
                    if tidy:
                        a.sum_duplicates()
                    a.data[...] = numbers(a.data.shape)
                    self.assertRaisesRegex(ValueError, "pass the matrix", plan.update_values, a.data)
                    plan.update_values(a)
                    assert_same(plan @ x, a @ x)

    def test_any_format_serves_and_missing_entries_are_zero(self):
        a, x = matrix(), numbers(18)
        forms = ["csr", "csc", "coo", "dia", "lil", "dok", "bsr"]
        fewer = scipy.sparse.triu(3 * a)
        blocks = a.tobsr((3, 3))
        for planned in *map(a.asformat, forms), blocks, blocks.sorted_indices(), a.tobsr((2, 3)):
            plan = spmvclient.plan(planned)
            for given in shuffled(2 * a), 0 * fewer, *map(fewer.asformat, forms[:-1]):
                with self.subTest(planned=planned.format, given=given.format):
                    plan.update_values(given)
                    assert_same(plan @ x, given @ x)

    def test_an_array_is_refused_once_there_are_two_orders(self):
        a = matrix()
        plan = spmvclient.plan(a)
        plan.update_values(a.tocsc())
        self.assertRaisesRegex(ValueError, "pass the matrix", plan.update_values, a.tocsc().data)

    def test_arrays_of_converted_formats(self):
        x = numbers(18)
        diagonals = scipy.sparse.dia_matrix((numbers((3, 18)), [2, -1, 0]), shape=(12, 18))
        for a in diagonals, matrix().tobsr((2, 3)).sorted_indices():
            plan = pickle.loads(pickle.dumps(spmvclient.plan(a)))
            for given in a.data, a, a.data:
                a.data[...] = numbers(a.data.shape) - 1
                plan.update_values(given)
                assert_same(plan @ x, a @ x)

    def test_the_plan_holds_them(self):
        a, x = matrix(), numbers(18)
        plan = spmvclient.plan(a, kernel="csr/plain")
        for bare in False, True:
            twice = 2 * a
            plan.update_values(twice.data if bare else twice)
            twice.data[:] = 0
            assert_same(plan @ x, 2 * a @ x)

    def test_a_pattern_thinned_in_place_serves_unless_it_is_borrowed(self):
        a, x = matrix(), numbers(18)
        plan, borrowing = spmvclient.plan(a), spmvclient.plan(a, copy=False)
        a.data[::3] = 0
        a.eliminate_zeros()
        self.assertRaisesRegex(ValueError, "in place", borrowing.update_values, a)
        plan.update_values(a)
        assert_same(plan @ x, a @ x)

    def test_flags_that_scipy_has_cached_are_not_trusted(self):
        x = numbers(18)
        for number, a in enumerate(untidy_forms(matrix())):
            with self.subTest(number):
                a.has_canonical_format = True
                plan = spmvclient.plan(a)
                assert_same(plan @ x, a @ x)
                self.assertRaisesRegex(ValueError, "pass the matrix", plan.update_values, a.data)
                for given in 2 * a, a, scipy.sparse.coo_matrix(3 * a.toarray()):
                    plan.update_values(given)
                    assert_same(plan @ x, given @ x)

    def test_wrong_ones_change_nothing(self):
        a, x = matrix(), numbers(18)
        plan = spmvclient.plan(a)
        self.assertRaisesRegex(ValueError, "pattern", plan.update_values, matrix())
        self.assertRaisesRegex(ValueError, "shape", plan.update_values, a.T)
        self.assertRaisesRegex(ValueError, "shape", plan.update_values, a.data[1:])
        self.assertRaisesRegex(TypeError, "complex", plan.update_values, a * 1j)
        assert_same(plan @ x, a @ x)


if __name__ == "__main__":
    unittest.main()
