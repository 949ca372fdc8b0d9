"""Turn results into files. Matplotlib is imported only when a figure is drawn."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from urllib.parse import quote

from markupsafe import Markup

from pipeline.config.schema import Config
from pipeline.errors import ConfigError, suggestion
from pipeline.report.document import Page, charts_in
from pipeline.report.index import index_page
from pipeline.report.notice import with_failure
from pipeline.report.overview import overview_headline, overview_page
from pipeline.report.page import report_page, report_title, summary_text
from pipeline.report.search_path import user_files
from pipeline.report.sections.answer import headline
from pipeline.report.templating import ENTRY_POINTS, Format, Templates, data_address, templates
from pipeline.report.wording import wording
from pipeline.results import GroupDifference, Result
from pipeline.results.charts import Chart, Charts
from pipeline.results.runs import Changes, Group

__all__ = [
    "check_templates",
    "headline",
    "index_page",
    "overview_files",
    "overview_headline",
    "report_files",
    "report_title",
    "summary_text",
    "warm_up",
    "with_failure",
]

FORMATS: dict[str, Format] = {"html": "html", "markdown": "md"}
# The built-in `map`, or an executor's.
MapFigures = Callable[[Callable[[Chart], bytes], list[Chart]], Iterable[bytes]]


def report_files(
    config: Config,
    result: Result,
    charts: Charts | None,
    made_at: datetime,
    changes: Changes | None = None,
    name: str | None = None,
    group: str | None = None,
    map_figures: MapFigures = map,
) -> dict[str, bytes]:
    """One report's pages and figures, by their paths within its folder."""
    if not config.formats or charts is None:
        return {}
    page = report_page(config, result, charts, made_at, changes, group)
    stem = name or config.name
    return _files(config, stem, "report.j2", page, map_figures, result=result, group=group)


def overview_files(
    config: Config,
    groups: Sequence[Group],
    differences: Sequence[GroupDifference],
    made_at: datetime,
    gone: Sequence[str] = (),
) -> dict[str, bytes]:
    if not config.formats:
        return {}
    page = overview_page(config, groups, differences, made_at, gone)
    return _files(config, config.name, "overview.j2", page, map, groups=groups)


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
    wording(files)


def draw(chart: Chart) -> bytes:
    from pipeline.report.figures.draw import svg

    return svg(chart)


def warm_up(config: Config | None = None) -> None:
    """Pay for imports and fonts ahead of time and, given a config, for its templates."""
    if config:
        _compiled(config, "report.j2")
    draw(Chart("warm-up", "", "", "x", "y", ()))


def _compiled(config: Config, template: str) -> list[Templates]:
    check_templates(config)
    chosen = [templates(FORMATS[format], user_files(config)) for format in config.formats]
    for each in chosen:
        each.compile(template)
    return chosen


def _files(
    config: Config, stem: str, template: str, page: Page, map_figures: MapFigures, **values: object
) -> dict[str, bytes]:
    charts = list(charts_in(page.sections))
    drawing = map_figures(draw, charts)
    chosen = _compiled(config, template)  # another process may be drawing meanwhile
    drawn = {chart.name: svg for chart, svg in zip(charts, drawing, strict=True)}

    files: dict[str, bytes] = {}
    sections = {section.id: section for section in page.sections}
    for each in chosen:
        if each.format == "html":
            images = {name: data_address(svg, "image/svg+xml") for name, svg in drawn.items()}
        else:
            images = {name: Markup(quote(f"figures/{name}.svg")) for name in drawn}
            files |= {f"figures/{name}.svg": svg for name, svg in drawn.items()}
        filled = each.fill(template, images, page=page, sections=sections, **values)
        files[f"{stem}.{each.format}"] = filled.encode(errors="replace")
    return files
