"""What the command prints, and the exit code that it adds up to."""

import sys
from concurrent.futures import BrokenExecutor
from contextlib import nullcontext, suppress
from datetime import datetime
from pathlib import Path
from traceback import format_exception
from typing import Any, TextIO

from pipeline.config.environment import redact, without_credentials
from pipeline.config.loading import line_of
from pipeline.config.schema import Config
from pipeline.errors import PipelineError
from pipeline.formatting import counted
from pipeline.publish.folder import ReportFolder
from pipeline.results.runs import Failure

ALARM, LOCKED = 3, 4


class Console:
    def __init__(self, quiet: bool, verbose: bool) -> None:
        self.quiet = quiet
        self.verbose = verbose
        self.codes: set[int] = set()
        self.bar: Any = None

    @property
    def exit_code(self) -> int:
        return min(self.codes, default=0)

    def say(self, line: str) -> None:
        if not self.quiet:
            self._print(line, sys.stdout)

    def announce(self, folder: ReportFolder) -> None:
        status, content, verdict = folder.status, folder.status.content, "too few rows"
        if content and not status.too_few_rows:
            verdict = f"effects {content.effects}, predictions {content.predictions}"
        worst = f" (worst of {counted(len(status.groups), 'group')})" if status.groups else ""
        self.say(f"{verdict}{worst}{'' if folder.rewritten else ', unchanged'}: {folder.location}")

    def complain(self, line: str, code: int) -> None:
        self.codes.add(code)
        self._print(line, sys.stderr)

    def error(
        self, error: BaseException, path: Path, config: Config | None = None, group: str = ""
    ) -> None:
        """One line: the config at `path`, the line in it, the cause and the mend."""
        known = error if isinstance(error, PipelineError) else PipelineError("")
        line = line_of(known, path)
        place = f"{path}{f', line {line}' if line else ''}{f', {group}' if group else ''}"
        if self.verbose:
            self._print(_redacted("".join(format_exception(error)), config), sys.stderr)
        self.complain(f"{place}: {reason_for(error, config)}", known.exit_code)

    def expect_reports(self, count: int) -> None:
        """Show a progress bar on a terminal, or lengthen it."""
        if self.bar is not None:
            self.bar.total += count
        elif count > 1 and not self.quiet and sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # no thread, since workers are forked later
            self.bar = tqdm(total=count, unit="report", leave=False)

    def advance(self) -> None:
        if self.bar is not None:
            self.bar.update()

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()

    def _print(self, text: str, stream: TextIO) -> None:
        # A value from the data must not be able to steer the terminal.
        text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
        clear = nullcontext() if self.bar is None else self.bar.external_write_mode(stream)
        with suppress(OSError), clear:  # a closed pipe or a full log must not stop the reports
            print(text, file=stream, flush=True)


def failure_of(error: BaseException, config: Config | None, at: datetime) -> Failure:
    return Failure(at, reason_for(error, config), None, type(error).__name__)


def reason_for(error: BaseException, config: Config | None) -> str:
    """The cause and the mend, fit for a page that others read."""
    if isinstance(error, PipelineError):
        reason = error.message
    elif isinstance(error, KeyboardInterrupt):
        reason = "the run was stopped before it finished"
    elif isinstance(error, MemoryError | BrokenExecutor) or type(error).__name__ == "KilledWorker":
        reason = "the work was killed or ran out of memory; try fewer `--jobs`, or more memory"
    elif isinstance(error, OSError) and error.strerror:
        where = f"cannot use {error.filename}: " if error.filename else ""
        reason = f"{where}{error.strerror}; check the folder's permissions and free space"
    else:
        fault = f"{type(error).__name__}: {error}"
        reason = f"a fault in the pipeline itself ({fault}); `--verbose` shows where"
    return _redacted(reason, config)


def _redacted(text: str, config: Config | None) -> str:
    return redact(text, config) if config else without_credentials(text)
