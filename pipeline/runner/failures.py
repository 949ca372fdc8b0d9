"""What an error means: in full to the operator, and only by its kind to readers."""

import errno
from concurrent.futures import BrokenExecutor
from datetime import datetime
from pathlib import Path

from pipeline.config.environment import redact, without_credentials
from pipeline.config.schema import Config
from pipeline.errors import ConfigError, DataError, PipelineError, TooFewRowsError
from pipeline.results.messages import say
from pipeline.results.runs import Failure
from pipeline.runner import memory


def kind_of(error: BaseException) -> str:
    """What follows `failure.` in the code of the sentence for readers."""
    match error:
        case TooFewRowsError():
            return "too_few_rows"
        case DataError(key=("expect", str(expectation))):
            return expectation
        case DataError():
            return "data"
        case ConfigError():
            return "config"
        case PipelineError():
            return "setup"
        case KeyboardInterrupt():
            return "stopped"
        case MemoryError() | BrokenExecutor() | OSError(errno=errno.ENOMEM):
            return "memory"
        case OSError(strerror=str()):
            return "storage"
        case ImportError() | RuntimeError() | SystemError() if memory.is_limited():
            return "memory"  # a library that could not be loaded, or a thread started
    return "memory" if type(error).__name__ == "KilledWorker" else "fault"


def failure(kind: str, at: datetime, templates: Path | None, **values: object) -> Failure:
    from pipeline.report.notice import worded

    return Failure(at, str(worded(say(f"failure.{kind}", **values), templates)), None, kind)


def details_of(error: BaseException, config: Config | None) -> str:
    """The cause and the mend. It may quote the data, and never holds a secret."""
    kind = kind_of(error)
    if isinstance(error, PipelineError):
        details = error.message
    elif kind == "stopped":
        details = "the run was stopped before it finished"
    elif kind == "memory":
        details = "the work was killed or ran out of memory; try fewer `--jobs`, or more memory"
    elif kind == "storage" and isinstance(error, OSError):
        where = f"cannot use {error.filename}: " if error.filename else ""
        details = f"{where}{error.strerror}; check the folder's permissions and free space"
    else:
        fault = f"{type(error).__name__}: {error}"
        details = f"a fault in the pipeline itself ({fault}); `--verbose` shows where"
    return redacted(details, config)


def redacted(text: str, config: Config | None) -> str:
    return redact(text, config) if config else without_credentials(text)
