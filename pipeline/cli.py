"""The command line."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from pipeline.runner import memory, process
from pipeline.version import __version__

INTERRUPTED = 130
EXIT_CODES = """exit codes (where several apply, the lowest above 0):
  0  every report is up to date
  1  a report could not be made or sent
  2  wrong usage or config
  3  reports were written, and a fail_on condition holds
  4  another run holds a report's lock"""


def command() -> NoReturn:
    """Run as a process of our own, whose settings are ours to change."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = _parse(sys.argv[1:])
    process.set_up(arguments.out, arguments.verbose)
    code = _run(arguments, watched=process.CAN_FORK and memory.is_limited())
    with suppress(OSError, AttributeError):
        sys.stdout.flush()
    os._exit(code)  # all is written; taking pandas and matplotlib apart would only cost time


def main(argv: Sequence[str]) -> int:
    """Run inside another program, and return the exit code."""
    with warnings.catch_warnings():  # libraries add filters as they are imported
        return _run(_parse(argv))


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m pipeline",
        description="Make a regression report from each YAML config.",
        epilog=EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("configs", nargs="*", type=Path, metavar="CONFIG_OR_FOLDER")
    add("--out", type=Path, default=Path("reports"), help="folder for reports (default: reports)")
    add("--jobs", type=int, default=process.cores(), metavar="N", help="default: one per core")
    add("--scheduler", metavar="ADDRESS", help="run the reports on this Dask cluster")
    add("--check", action="store_true", help="try each config against its data; write nothing")
    add("--force", action="store_true", help="remake unchanged reports; accept a loss of rows")
    add("--quiet", action="store_true", help="print only problems")
    add("--verbose", action="store_true", help="print warnings, and a traceback with each error")
    add("--init", metavar="DATA", help="print a starter config for a data file")
    add("--schema", action="store_true", help="print the config's JSON Schema, for editors")
    add("--version", action="version", version=__version__)
    arguments = parser.parse_intermixed_args(argv)
    if sum(map(bool, (arguments.configs, arguments.init, arguments.schema))) != 1:
        parser.error("give configs to run, or `--init DATA`, or `--schema`")
    if arguments.jobs < 1:
        parser.error("`--jobs` must be at least 1")
    arguments.out = Path(os.path.expanduser(arguments.out))  # noqa: PTH111 (for `--out=~/x`)
    return arguments


def _run(arguments: argparse.Namespace, watched: bool = False) -> int:
    from pipeline.runner.batch import Batch, configs_in
    from pipeline.runner.console import Console

    console = Console(arguments.quiet, arguments.verbose)
    paths = configs_in(arguments.configs, console)
    try:
        if arguments.schema:
            from pipeline.config.json_schema import json_schema

            print(json_schema())
        elif arguments.init:
            from pipeline.data.starter import starter_config

            print(starter_config(arguments.init).rstrip("\n"))
        elif arguments.check:
            from pipeline.runner.check import check_configs

            check_configs(paths, arguments.out, arguments.force, console)
        else:
            batch = Batch(
                arguments.out, console, arguments.jobs, arguments.scheduler, arguments.force
            )
            if watched and paths:
                from pipeline.runner.watch import run_watched

                run_watched(batch, paths)
            else:
                batch.run(paths)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        console.error(error, Path("--init" if arguments.init else "pipeline"))
    return console.exit_code()
