"""Settings for the command's own process, and pools of processes that end with it."""

import gc
import logging
import mmap
import os
import signal
import sys
import threading
import warnings
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

# A forked worker starts with its parent's imports. Only on Linux are system libraries safe to fork.
CAN_FORK = sys.platform == "linux"
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
LINEAR_ALGEBRA_BYTES = 350 * 2**20  # to load it twice; no run could do with less


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def set_up(out: Path | None, verbose: bool) -> None:
    """Call before NumPy and matplotlib are imported, since they read the environment then."""
    # One thread also gives the same sums, to the last digit, on any number of cores.
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))
    os.environ["MPLBACKEND"] = "agg"
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # saves a search of every installed package
    gc.set_threshold(200_000)  # imports make many objects and no garbage; the default is 700
    if out and "MPLCONFIGDIR" not in os.environ and not _home_is_writable():
        # Otherwise matplotlib would search the system's fonts again on every run.
        os.environ["MPLCONFIGDIR"] = str(out / ".pipeline-fonts")
    if not verbose:  # cron mails whatever reaches stderr
        os.environ["PYTHONWARNINGS"] = "ignore"
        warnings.simplefilter("ignore")
        logging.disable()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _repeat_lost_stop


def _repeat_lost_stop(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that lands in a finaliser, and with it a request to stop."""
    if lost.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGTERM)).start()
    else:
        sys.__unraisablehook__(lost)


def _home_is_writable() -> bool:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (pathlib raises for a user with no home)
    folders = (home / name if (home / name).exists() else home for name in (".cache", ".config"))
    return os.access(home, os.X_OK) and all(os.access(folder, os.W_OK) for folder in folders)


def memory_is_limited() -> bool:
    """As by `ulimit -v` or `-d`, under which an allocation fails rather than the process dying."""
    if sys.platform == "win32":
        return False
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return any(limit != resource.RLIM_INFINITY for limit in limits)


@cache
def load_linear_algebra() -> None:
    """OpenBLAS retries a failed allocation for ever, deaf to signals, so it gets its memory first."""
    if memory_is_limited():
        mmap.mmap(-1, LINEAR_ALGEBRA_BYTES, mmap.MAP_PRIVATE).close()  # raises if there is no room
        import numpy as np
        from scipy.linalg import blas

        square = np.ones((300, 300))
        blas.dgemm(1, square, square @ square)  # NumPy and SciPy each have their own copy


def pool(size: int) -> "ProcessPoolExecutor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    return ProcessPoolExecutor(size, context, initializer=_follow_parent)


def _follow_parent() -> None:
    """End this worker when its parent ends, even by a kill that it cannot pass on."""
    import multiprocessing

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
