"""Turn results into files. Matplotlib is imported only when a figure is drawn."""

from collections.abc import Sequence
from datetime import datetime
from importlib import import_module
from types import ModuleType

from pipeline.config.schema import Config
from pipeline.errors import ConfigError, suggestion
from pipeline.report import headline as first_words
from pipeline.report import overview
from pipeline.report.document import Page, charts_in
from pipeline.report.index import index_page as index_page
from pipeline.report.notice import with_failure as with_failure
from pipeline.report.page import as_text, report_page, title_of
from pipeline.report.search_path import user_files
from pipeline.report.templating import ENTRY_POINTS, Templates, templates
from pipeline.report.wording import Wording, built_in, wording
from pipeline.report.writers import Draft
from pipeline.results import GroupDifference, Result
from pipeline.results.charts import Chart, Charts
from pipeline.results.runs import Changes, Group, OverviewChanges


def report_files(
    config: Config,
    result: Result,
    charts: Charts | None,
    made_at: datetime,
    changes: Changes | None = None,
    name: str | None = None,
    group: str | None = None,
    figure_folder: str = "figures",
) -> dict[str, bytes]:
    """One report's pages and figures, by their paths within its folder."""
    if not config.formats or charts is None:
        return {}
    page = report_page(config, result, charts, made_at, changes, group)
    stem = name or config.name
    return _files(config, stem, "report.j2", page, figure_folder, result=result, group=group)


def overview_files(
    config: Config,
    groups: Sequence[Group],
    differences: Sequence[GroupDifference],
    made_at: datetime,
    gone: Sequence[str] = (),
    changes: OverviewChanges | None = None,
) -> dict[str, bytes]:
    if not config.formats:
        return {}
    page = overview.overview_page(config, groups, differences, made_at, gone, changes)
    return _files(config, config.name, "overview.j2", page, "figures", groups=groups)


def headline(result: Result, config: Config | None = None) -> str:
    """Given the config, in its own sentences."""
    return _wording(config).text(first_words.headline(result))


def overview_headline(
    groups: Sequence[Group], differences: Sequence[GroupDifference], config: Config | None = None
) -> str:
    return _wording(config).text(overview.headline(groups, differences))


def summary_text(config: Config, result: Result, changes: Changes | None) -> str:
    """The first screen as plain text."""
    return _wording(config).text(as_text(config, result, changes))


def report_title(config: Config, group: str | None = None) -> str:
    """It needs neither data nor sound templates, so a report that failed has one too."""
    try:
        return _wording(config).text(title_of(config, group))
    except ConfigError:
        return wording().text(title_of(config, group))


def check_templates(config: Config) -> None:
    """Raise ConfigError for whatever is wrong with a user's templates, short of filling them."""
    if config.templates is None:
        return
    files = user_files(config)
    if not any(path.name in ENTRY_POINTS for path in files):
        found = (path.name for path in (config.folder / config.templates).iterdir())
        hint = next(filter(None, (suggestion(name, ENTRY_POINTS) for name in sorted(found))), "")
        raise ConfigError(
            f"nothing in the templates folder `{config.templates}` would change the report"
            + (hint or "; add report.j2, custom.css or logo.png"),
            ("templates",),
        )
    templates("html", files)


def draw(chart: Chart) -> bytes:
    from pipeline.report.charts.draw import svg

    return svg(chart)


def warm_up(config: Config | None = None) -> None:
    """Pay for imports and fonts ahead of time and, given a config, for templates and sentences."""
    if config:
        _writers(config, "report.j2")
        list(map(_wording(config).compile, built_in()))
    draw(Chart("warm-up", "", "", "x", "y", ()))


def _writers(config: Config, template: str) -> list[tuple[ModuleType, Templates]]:
    """The writer of each format asked for, with its templates compiled."""
    check_templates(config)
    writers = (import_module(f"pipeline.report.writers.{format}") for format in config.formats)
    return [(w, templates(w.LAYOUT, user_files(config)).compile(template)) for w in writers]


def _files(
    config: Config,
    stem: str,
    template: str,
    page: Page,
    figure_folder: str,
    **values: object,
) -> dict[str, bytes]:
    page = _wording(config)(page)
    drawn = {chart.name: draw(chart) for chart in charts_in(page.sections)}
    files: dict[str, bytes] = {}
    for writer, compiled in _writers(config, template):
        files |= writer.write(Draft(stem, page, drawn, compiled, template, values, figure_folder))
    return files


def _wording(config: Config | None) -> Wording:
    return wording(user_files(config) if config else ())
