"""Exchanges files with SciPy, in the working folder. $SPMV is the command."""
import io
import os
import subprocess
import unittest
import zipfile

import numpy as np
import scipy.io
import scipy.sparse as sparse

DENSE = np.array([[1, 0, 2, 0, 0, 0], [0, 3, 0, 0, 4, 5], [0, 0, 0, 0, 0, 0], [6, 0, 0, 7, 0, 8]])
CSR = dict(format="csr", shape=[2, 2], indptr=[0, 1, 2], indices=[1, 0], data=[1.0, 2.0])


def convert(data, output, *options):
    command = [os.environ["SPMV"], "convert", "-", output, "--quiet", *options]
    return subprocess.run(command, input=data, capture_output=True)


def saved(save, *arguments, **keywords):
    file = io.BytesIO()
    save(file, *arguments, **keywords)
    return file.getvalue()


def read_petsc(path, dtype):
    _, rows, cols, nnz = np.fromfile(path, ">i4", 4)
    integers = np.fromfile(path, ">i4", rows + nnz, offset=16).astype(int)
    values = np.fromfile(path, dtype.newbyteorder(">"), offset=16 + 4 * (rows + nnz)).astype(dtype)
    return sparse.csr_matrix((values, integers[rows:], np.r_[0, np.cumsum(integers[:rows])]), (rows, cols))


class Exchange(unittest.TestCase):
    def written(self, matrix, path, *options):
        self.assertEqual(convert(saved(sparse.save_npz, matrix), path, *options).stderr, b"")
        return path

    def assert_same(self, found, expected):
        found, expected = found.tocsr().sorted_indices(), expected.tocsr().sorted_indices()
        self.assertEqual(found.shape, expected.shape)
        np.testing.assert_array_equal(found.indptr, expected.indptr)
        np.testing.assert_array_equal(found.indices, expected.indices)
        np.testing.assert_array_equal(found.data, expected.data)

    def assert_read(self, data, dense, warning=b""):
        result = convert(data, "-")
        self.assertEqual((result.returncode, bool(result.stderr)), (0, bool(warning)), result.stderr)
        self.assertIn(warning, result.stderr)
        np.testing.assert_array_equal(scipy.io.mmread(io.BytesIO(result.stdout)).toarray(), dense)

    def assert_refused(self, data, cause, *options):
        result = convert(data, "-", *options)
        self.assertEqual((result.returncode, result.stdout), (1, b""), cause)
        self.assertIn(cause, result.stderr.decode())

    def test_scipy_reads_each_kind_of_matrix(self):
        real = sparse.random(30, 30, 0.2, "csr", random_state=1)
        odd = real[:7].copy()
        odd.data[:5] = 0, np.inf, -np.inf, np.nan, 5e-324
        both = real + 1j * real.T
        for matrix in real, odd, real + real.T, real - real.T, real.sign(), both, both + both.conj().T:
            self.assert_same(scipy.io.mmread(self.written(matrix, "s.mtx.gz")), matrix)
            self.assert_same(sparse.load_npz(self.written(matrix, "s.npz")), matrix)
            self.assert_same(read_petsc(self.written(matrix, "s.petsc"), matrix.dtype), matrix)
            if matrix.dtype == float:
                self.assert_same(scipy.io.hb_read(self.written(matrix, "s.rb", "--general")), matrix)
        self.assert_same(scipy.io.hb_read(self.written(real, "s.rb")), real)

    def test_a_metis_graph_lists_neighbours_and_weights(self):
        graph = sparse.csr_matrix([[0, 0, 5, 7], [0, 0, 0, 0], [5, 0, 0, 0], [7, 0, 0, 0]])
        for matrix, text in (graph, "4 2 001\n3 5 4 7\n\n1 5\n1 7\n"), (graph.sign(), "4 2\n3 4\n\n1\n1\n"):
            with open(self.written(matrix, "s.graph")) as file:
                self.assertEqual(file.read(), "% METIS graph\n" + text)

    def test_what_hb_write_writes_is_read(self):
        matrix = sparse.random(9, 9, 0.5, "csc", random_state=2)
        matrix.data -= 0.5
        scipy.io.hb_write("s.rua", matrix)
        with open("s.rua", "rb") as file:
            self.assert_same(scipy.io.mmread(io.BytesIO(convert(file.read(), "-").stdout)), matrix)

    def test_each_scheme_is_read(self):
        a = sparse.csr_matrix(DENSE)
        for number, matrix in enumerate([a, a.tocsc(), a.tocoo(), a.todia(), a.tobsr((2, 3))]):
            self.assert_read(saved(sparse.save_npz, matrix, compressed=number % 2), DENSE)
        for matrix in a.todia(), a.tobsr((2, 3)):
            matrix.data = np.asfortranarray(matrix.data)
            self.assert_read(saved(sparse.save_npz, matrix), DENSE)

    def test_each_type_and_byte_order_is_read(self):
        values = {"i": [-100, 3], "c": [1.5 - 2j, 3j], "f": [-1.5, 6e-8]}
        for name in "? i1 u1 >i2 <u2 <i4 >u4 >i8 <u8 <f2 >f2 >f4 >f8 g <c8 >c16 G".split():
            dtype = np.dtype(name)
            data = np.array(values.get(dtype.kind, [200, 3]), dtype)
            indices = np.array([1, 0], dtype if dtype.kind in "iu" else int)
            self.assert_read(saved(np.savez, **CSR | dict(data=data, indices=indices)),
                             np.diag(data)[:, ::-1])

    def test_single_precision_is_kept(self):
        for dtype in np.float32, np.complex64:
            matrix = sparse.csr_matrix(DENSE / 3).astype(dtype)
            found = sparse.load_npz(self.written(matrix, "s.npz"))
            self.assertEqual(found.dtype, dtype)
            self.assert_same(found, matrix)
            self.written(matrix, "s.petsc", "--value-type", matrix.dtype.name)
            self.assert_same(read_petsc("s.petsc", matrix.dtype), matrix)

    def test_a_rounded_integer_is_warned_of(self):
        self.assert_read(saved(np.savez, **CSR | dict(data=[2**60, -2**63])), [[0, 2.0**60], [-2.0**63, 0]])
        self.assert_read(saved(np.savez, **CSR | dict(data=[2**53 + 1, 1])), [[0, 2.0**53], [1, 0]],
                         b"are rounded")

    def test_zip64_and_later_headers_are_read(self):
        file = io.BytesIO()
        usual_limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 1
        with zipfile.ZipFile(file, "w") as archive:
            for name, array in CSR.items():
                with archive.open(name + ".npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, np.array(array), (2, 0))
        zipfile.ZIP64_LIMIT = usual_limit
        self.assertIn(b"PK\6\6", file.getvalue())
        self.assert_read(file.getvalue(), [[0, 1], [2, 0]])

    def test_a_missing_format_is_inferred_only_if_it_can_be(self):
        arrays = {name: array for name, array in CSR.items() if name != "format"}
        self.assert_refused(saved(np.savez, **arrays), "to tell CSR from CSC")
        self.assert_read(saved(np.savez, **arrays | dict(shape=[3, 2])), [[0, 2], [1, 0], [0, 0]],
                         b"no array 'format'")

    def test_damage_is_refused(self):
        for change, cause in [
            (dict(indices=[1, 2]), "indices[1] is 2, outside 0 to 1"),
            (dict(indptr=[0, 2, 1]), "indptr[2] is 1, outside 2 to 2"),
            (dict(indptr=[0, 2]), "'indptr' has length 2, not 3"),
            (dict(indices=[1.0, 0.0]), "'indices' should hold integers"),
            (dict(data=np.array([1, None])), "'data' is not of a plain type"),
            (dict(format="lil"), "is not csr, csc"),
            (dict(shape=[2, 2, 2]), "3-dimensional"),
            (dict(format="csc", shape=[2**50, 2]), "MiB of memory"),
        ]:
            self.assert_refused(saved(np.savez, **CSR | change), cause)
        whole = saved(np.savez, **CSR)
        self.assert_refused(whole[:-30], "cut short")
        self.assert_refused(whole.replace(np.float64(2).tobytes(), np.float64(4).tobytes()),
                            "'data' is cut short, damaged")
        self.assert_refused(whole.replace(b"(2,), }" + b" " * 9, b"(2000000000,), }"),
                            "promises 2000000000 items")
        self.assert_refused(saved(np.savez, DENSE), "save the matrix with scipy.sparse.save_npz")
        bomb = saved(np.savez_compressed, **CSR | dict(data=np.zeros(1 << 19)))
        self.assert_refused(bomb, "MiB of memory", "--read-memory", "1M")


if __name__ == "__main__":
    unittest.main()
