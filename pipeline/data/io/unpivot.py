"""Turn a wide table's columns into rows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.config.data_keys import Unpivot
from pipeline.data.cells import SAMPLE_ROWS, Cells, Legend, concatenated, is_missing
from pipeline.data.io.extract import extract
from pipeline.data.io.layout import NEARBY_ROWS, is_figure
from pipeline.data.io.sheet import Sheet, check_size
from pipeline.data.io.totals import AVERAGE, TOTAL_WORD
from pipeline.data.needs import Header
from pipeline.errors import ConfigError, suggestion
from pipeline.results.messages import say

SUMMARY = re.compile(rf"(grand )?({TOTAL_WORD}):?|{AVERAGE.pattern}", re.IGNORECASE)


def unpivoted(sheet: Sheet, keys: Unpivot) -> Sheet:
    """The rows of the first column come first, then those of the second."""
    origin, header, key = sheet.origin, Header(sheet.names), (*sheet.origin.key, "unpivot")
    for name in keys.keep:
        if name not in header:
            hint = suggestion(name, sheet.names)
            raise ConfigError(f"{origin.place} has no column `{name}`{hint}", (*key, "keep"))
    kept = {place for name in keys.keep for place in header.places(name)}
    others = [name for place, name in enumerate(sheet.names) if place not in kept]
    cells = extract(sheet, [*keys.keep, *others], others)
    turned = _to_turn([cells[name] for name in others], sheet)
    own_rows, count = turned[0].rows, len(turned)
    check_size(origin, len(own_rows) * count, len(keys.keep) + 2)
    last = int(own_rows[-1])
    rows = pd.Index((np.arange(count)[:, None] * last + own_rows.to_numpy()).ravel())
    titles = [each.name for each in turned]

    def locate(row: int) -> str:
        column, place = divmod(row - 1, last)
        return f"{sheet.origin.row(place + 1)} under `{titles[column]}`"

    origin = replace(origin, locate=locate)
    repeats = np.repeat(np.arange(count), len(own_rows))
    columns = {name: concatenated([cells[name].values] * count) for name in keys.keep}
    columns[keys.names] = pa.chunked_array([pa.array(titles).take(repeats)])
    columns[keys.values] = concatenated([each.values for each in turned])
    legends = {name: cells[name].legend for name in keys.keep}
    names = Header(columns)

    def read(wanted: Sequence[str], *_: Collection[str]) -> dict[str, Cells]:
        own = {name: names.names[names.places(name)[0]] for name in wanted}
        return {
            name: Cells(name, columns[it], rows, origin, legends.get(it, Legend()))
            for name, it in own.items()
        }

    spread = np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE_ROWS)).astype(int)
    sample = [column.take(spread) for column in columns.values()]
    return Sheet(origin, names.names, sample, [], lambda *_: [], extract=read)


def _to_turn(columns: list[Cells], sheet: Sheet) -> list[Cells]:
    key = (*sheet.origin.key, "unpivot")
    if any(SUMMARY.fullmatch(each.name) for each in columns):
        sheet.origin.note(say("data.total_column"))
    columns = [each for each in columns if not SUMMARY.fullmatch(each.name)]
    figures, words = list[Cells](), list[Cells]()
    for each in columns:
        filled = [c for c in each.only_first(NEARBY_ROWS).text().to_pylist() if not is_missing(c)]
        if filled:
            (figures if any(c[0].isdigit() or is_figure(c) for c in filled) else words).append(each)
    if figures and words:
        raise ConfigError(
            f"`{words[0].name}` holds words, where others hold figures; list it under `keep`",
            key,
        )
    if not columns:
        raise ConfigError("`keep` leaves no column to turn into rows", key)
    return columns
