"""SciPy sparse matrices as linear operators, with the fastest kernel for each matrix on this machine.

    operator = spmvclient.plan(A)
    x, failure = scipy.sparse.linalg.cg(operator, b)
    print(operator.info.reason)
"""
from ._library import Info, MatrixChangedError, NotApplicableError, version as _version
from ._operator import Plan, plan

__all__ = ["Info", "MatrixChangedError", "NotApplicableError", "Plan", "plan"]
__version__: str = _version()
