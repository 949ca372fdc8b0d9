"""`--check`: try configs against their data, and write nothing."""

from collections.abc import Sequence
from pathlib import Path

from pipeline.analysis.analyse import check
from pipeline.config.loading import load_config
from pipeline.config.schema import Config
from pipeline.errors import ConfigError, PipelineError, TooFewRowsError
from pipeline.formatting import counted
from pipeline.publish.folder import ReportFolder
from pipeline.publish.mail import route_of
from pipeline.publish.names import folder_names
from pipeline.report.render import check_templates
from pipeline.runner.console import Console
from pipeline.runner.plan import group_facts, read


def check_configs(paths: Sequence[Path], out: Path, force: bool, console: Console) -> None:
    named: dict[str, Path] = {}
    for path in paths:
        config = None
        try:
            config = load_config(path)
            if (first := named.setdefault(config.name, path)) != path:
                raise ConfigError(f"{first} has the same name; rename one of them")
            (folder := ReportFolder(out / config.name)).claim(path)
            _check(config, path, None if force else folder, console)
        except Exception as error:
            console.error(error, path, config)


def _check(config: Config, path: Path, last: ReportFolder | None, console: Console) -> None:
    check_templates(config)
    if config.email:
        route_of(config.email)
    _, tables, _ = read(config, last)
    names = folder_names(group for group in tables if group is not None)
    errors: dict[str | None, PipelineError] = {}
    for group, table in tables.items():
        try:
            if group is not None:
                group_facts(table, config, last and ReportFolder(last.path / names[group]))
            check(table, config)
        except PipelineError as error:
            errors[group] = error
    if len(errors) == len(tables):
        raise next(iter(errors.values()))
    faults = {group: e for group, e in errors.items() if not isinstance(e, TooFewRowsError)}
    for group, fault in faults.items():
        console.error(fault, path, config, f"{config.by} `{group}`")
    if not faults:
        size = counted(sum(len(table.frame) for table in tables.values()), "row")
        size += f" in {counted(len(tables), 'group')}" if config.by else ""
        size += f", {len(errors):,} with too few rows" if errors else ""
        console.say(f"valid, {size}: {path}")
