"""Fill the templates, in Jinja's sandbox, and say where a user's template went wrong."""

import base64
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Literal

from jinja2 import FunctionLoader, TemplateNotFound, TemplateSyntaxError, nodes, pass_eval_context
from markupsafe import Markup

from pipeline.errors import ConfigError, suggestion
from pipeline.report import markdown
from pipeline.report.sandbox import ORIGINAL, Sandbox, mistake, read_user_file
from pipeline.report.search_path import BUILT_IN, IMAGE_TYPES, SENTENCES
from pipeline.report.wording import wording
from pipeline.results.charts import Chart
from pipeline.version import __version__

Format = Literal["html", "md", "print"]
LOGOS = tuple(f"logo{suffix}" for suffix in IMAGE_TYPES)
# What a user's folder may hold that takes effect by its name alone.
ENTRY_POINTS = (
    *LOGOS,
    SENTENCES,
    "custom.css",
    "style.css",
    "report.j2",
    "overview.j2",
    *(f"{name}.{format}.j2" for name in ("layout", "parts") for format in ("html", "md")),
)
UserFiles = tuple[tuple[Path, bytes], ...]


class Templates:
    """The built-in templates of one format, with a user's files laid over them."""

    def __init__(self, format: Format, files: UserFiles) -> None:
        self.format = format
        self.paths = {path.name: path for path, _ in files}
        self.contents = {path.name: content for path, content in files}
        self.logo = next((self.paths[name] for name in LOGOS if name in self.paths), None)
        self.sandbox = Sandbox(
            loader=FunctionLoader(self._source),
            autoescape=True,
            finalize=_as_markdown if format == "md" else None,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.say = say = wording(list(self.paths.values())).say
        self.sandbox.globals.update(format=format, version=__version__, embed=self._embed, say=say)
        self.sandbox.filters["fenced"] = markdown.fenced
        self.sandbox.filters["described"] = self.described
        with self._blaming_the_user():
            for name in self.paths:
                if name.endswith(".j2"):
                    self._check_blocks(name)

    def described(self, chart: Chart) -> str:
        """Its alternative text. Its caption, which stands beside it, says the rest."""
        return self.say("page.chart", title=chart.title, x=chart.x_label, y=chart.y_label)

    def compile(self, template: str) -> "Templates":
        with self._blaming_the_user():
            names = (template, f"layout.{self.format}.j2", f"parts.{self.format}.j2")
            for name in filter(self._has, names):
                self.sandbox.get_template(name)
        return self

    def fill(self, template: str, images: Mapping[str, str], **values: object) -> str:
        """`images` gives the address of each chart, by its name. `values` may bring a `ui`."""
        with self._blaming_the_user():
            if "ui" not in values:
                parts = self.sandbox.get_template(f"parts.{self.format}.j2")
                values["ui"] = parts.make_module({"images": images})
            styles = (self._text(name) for name in ("style.css", "custom.css") if self._has(name))
            return self.sandbox.get_template(template).render(
                values,
                stylesheet=Markup("\n".join(styles)),
                logo=self._embed(self.logo.name) if self.logo else "",
            )

    def _path(self, name: str) -> Path:
        return self.paths.get(name) or BUILT_IN / name.removeprefix(ORIGINAL)

    def _has(self, name: str) -> bool:
        return name in self.paths or self._path(name) in BUILT_IN.iterdir()

    def _text(self, name: str) -> str:
        path = self._path(name)
        content = self.contents[name] if name in self.contents else path.read_bytes()
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise mistake(path, line, "this is not UTF-8; save the file as UTF-8") from error

    def _source(self, name: str) -> tuple[str, str, None] | None:
        return (self._text(name), str(self._path(name)), None) if self._has(name) else None

    def _embed(self, name: str) -> str:
        """An image from the user's folder, as an address that needs no network."""
        media_type = IMAGE_TYPES.get(Path(name).suffix.lower())
        if name not in self.contents or not media_type:
            raise TemplateNotFound(name)
        return data_address(self.contents[name], media_type)

    def _check_blocks(self, name: str) -> None:
        """Jinja ignores a misspelt block, and prints a lone block as the whole page."""
        path = self.paths[name]
        tree = self.sandbox.parse(self._text(name), name, str(path))
        blocks = [node for node in tree.body if isinstance(node, nodes.Block)]
        parent = tree.find(nodes.Extends)
        if not parent:
            if blocks and name in ENTRY_POINTS and not any(map(_prints, tree.body)):
                mend = f'start the file with {{% extends "{name}" %}}'
                raise mistake(path, blocks[0].lineno, f"this block belongs to no page; {mend}")
            return
        others = [other for other in self.paths if other != name and other.endswith(".j2")]
        others += [ORIGINAL + each for each in (name, "layout.html.j2", "layout.md.j2")]
        sources = "".join(self._text(other) for other in others if self._has(other))
        known = sorted(set(re.findall(r"{%[-+]?\s*block\s+(\w+)", sources)))
        for block in blocks:
            if block.name not in known and name in ENTRY_POINTS:
                hint = suggestion(block.name, known) or f"; use one of {', '.join(known)}"
                raise mistake(path, block.lineno, f"there is no block `{block.name}`{hint}")

    @contextmanager
    def _blaming_the_user(self) -> Iterator[None]:
        try:
            yield
        except ConfigError:
            raise
        except TemplateSyntaxError as error:
            raise mistake(error.filename, error.lineno, str(error.message)) from error
        except Exception as error:  # a template can raise whatever Python can
            theirs = [str(path) for path in self.paths.values() if path.suffix == ".j2"]
            if not theirs:
                raise
            frames = traceback.extract_tb(error.__traceback__)
            places = [(each.filename, each.lineno) for each in frames if each.filename in theirs]
            cause = str(error)
            if isinstance(error, TemplateNotFound):
                cause = f"the folder has no template, stylesheet or image `{error.name}`"
            file, line = places[-1] if places else (" or ".join(theirs), None)
            raise mistake(file, line, cause) from error


def templates(format: Format, user_files: Sequence[Path] = ()) -> Templates:
    """Compiled once for each state of the user's files."""
    return _compiled(format, tuple((path, read_user_file(path)) for path in user_files))


_compiled = lru_cache(maxsize=16)(Templates)


def data_address(content: bytes, media_type: str) -> Markup:
    return Markup(f"data:{media_type};base64,{base64.b64encode(content).decode()}")


# Without the context, Jinja would escape a template's constants for HTML while compiling it.
@pass_eval_context
def _as_markdown(_: object, value: object) -> Markup:
    return markdown.literal(value)


def _prints(node: nodes.Node) -> bool:
    if not isinstance(node, nodes.Output):
        return not isinstance(node, nodes.Block)
    return any(not isinstance(each, nodes.TemplateData) or each.data.strip() for each in node.nodes)
