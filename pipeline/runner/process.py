"""Settings for the command's own process, and pools of processes that end with it."""

import gc
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pipeline.runner import memory

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

T = TypeVar("T")
# A forked worker starts with its parent's imports. Only on Linux are system libraries safe to fork.
CAN_FORK = sys.platform == "linux"
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def set_up(out: Path | None, verbose: bool) -> None:
    """Call before NumPy and matplotlib are imported, since they read the environment then."""
    # One thread also gives the same sums, to the last digit, on any number of cores.
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))
    os.environ["MPLBACKEND"] = "agg"
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # saves a search of every installed package
    if memory.is_limited():  # Arrow's own allocator sets a gigabyte of addresses aside
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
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


def pool(size: int) -> "ProcessPoolExecutor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    return ProcessPoolExecutor(size, context, initializer=_start_worker)


def forked(work: Callable[[], T]) -> Callable[[], T]:
    """An `Aside`: a fork has all that the work needs, so only its result is copied."""
    import multiprocessing

    context = multiprocessing.get_context("fork")
    answers, to_parent = context.Pipe(duplex=False)

    def answer() -> None:
        _start_worker()
        answers.close()  # or it would wait for ever on a parent that has lost interest
        with suppress(Exception):
            to_parent.send(work())
        os._exit(0)  # without flushing its copy of the parent's output

    def result() -> T:
        with answers, suppress(EOFError, OSError):
            return answers.recv()
        return work()  # the fork failed or died, and here its error can be seen

    with to_parent, suppress(OSError):
        context.Process(target=answer, daemon=True).start()
    return result


def end_with_parent() -> None:
    """Even if that ends by a kill, which it cannot pass on."""
    import multiprocessing

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal's, which the parent gets too
    threading.Thread(target=watch, daemon=True).start()


def _start_worker() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    end_with_parent()
