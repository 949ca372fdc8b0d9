"""Under a limit on memory, run out of it with an error rather than a hang."""

import mmap
import sys
from functools import cache

LINEAR_ALGEBRA_BYTES = 350 * 2**20  # to load both copies; no run could do with less


def is_limited() -> bool:
    """As by `ulimit -v` or `-d`, under which an allocation fails rather than the process dying."""
    if sys.platform == "win32":
        return False
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return any(limit != resource.RLIM_INFINITY for limit in limits)


@cache
def load_linear_algebra() -> None:
    """OpenBLAS retries a failed allocation for ever, deaf to signals, so it is served first."""
    if is_limited():
        mmap.mmap(-1, LINEAR_ALGEBRA_BYTES, mmap.MAP_PRIVATE).close()  # raises if there is no room
        import numpy as np
        from scipy.linalg import blas

        square = np.ones((300, 300))
        blas.dgemm(1, square, square @ square)  # NumPy and SciPy each have their own copy
