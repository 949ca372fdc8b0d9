"""What a run tells its operator, and the exit code that it adds up to."""

import sys
from collections import defaultdict
from contextlib import nullcontext, suppress
from pathlib import Path
from traceback import format_exception
from typing import Any, TextIO

from pipeline.config.loading import line_of
from pipeline.config.schema import Config
from pipeline.errors import PipelineError
from pipeline.formatting import counted
from pipeline.publish.folder import ReportFolder
from pipeline.runner.failures import details_of, redacted

ALARM, LOCKED = 3, 4


class Console:
    def __init__(self, quiet: bool = False, verbose: bool = False, silent: bool = False) -> None:
        self.quiet = quiet or silent
        self.verbose = verbose
        self.silent = silent
        self.problems: dict[Path, list[tuple[int, str]]] = defaultdict(list)  # with exit codes
        self.bar: Any = None

    def exit_code(self, *paths: Path) -> int:
        """For these configs, or for all."""
        codes = (code for path in paths or self.problems for code, _ in self.problems[path])
        return min(filter(None, codes), default=0)

    def say(self, line: str) -> None:
        if not self.quiet:
            self._print(line, sys.stdout)

    def announce(self, folder: ReportFolder) -> None:
        status, content, verdict = folder.status, folder.status.content, "too few rows"
        if content and not status.too_few_rows:
            verdict = f"effects {content.effects}, predictions {content.predictions}"
        worst = f" (worst of {counted(len(status.groups), 'group')})" if status.groups else ""
        self.say(f"{verdict}{worst}{'' if folder.rewritten else ', unchanged'}: {folder.location}")

    def complain(self, path: Path, problem: str, code: int, place: str = "") -> None:
        line = f"{path}{place}: {problem}"
        self.problems[path].append((code, line))
        self._print(line, sys.stderr)

    def error(
        self, error: BaseException, path: Path, config: Config | None = None, group: str = ""
    ) -> None:
        """One line: the config at `path`, the line in it, the cause and the mend."""
        known = error if isinstance(error, PipelineError) else PipelineError("")
        line = line_of(known, path)
        place = f"{f', line {line}' if line else ''}{f', {group}' if group else ''}"
        if self.verbose:
            self._print(redacted("".join(format_exception(error)), config), sys.stderr)
        self.complain(path, details_of(error, config), known.exit_code, place)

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
        if self.silent:
            return
        # A value from the data must not be able to steer the terminal.
        text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
        clear = nullcontext() if self.bar is None else self.bar.external_write_mode(stream)
        with suppress(OSError), clear:  # a closed pipe or a full log must not stop the reports
            print(text, file=stream, flush=True)
