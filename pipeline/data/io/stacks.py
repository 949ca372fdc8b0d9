"""Several files as one table. Columns are matched by name, and `file` says whose a row is."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.data.cells import Cells, Legend, Origin, as_text, concatenated, fold, is_text
from pipeline.data.io.extract import extract
from pipeline.data.io.sheet import Sheet, check_size
from pipeline.data.needs import FILE, Header
from pipeline.data.parsing.numbers import read_numbers
from pipeline.errors import DataError, suggestion
from pipeline.results.messages import Message, say

# Two files overlap if they share this many rows, and this many times what chance would give.
BEYOND_CHANCE = 5
FEWEST_ROWS = 10  # in which no row repeats, for one shared row to be more than chance


def stacked(sheets: dict[str, Sheet], origin: Origin) -> Sheet:
    """`sheets` are by the names of their files."""
    samples: dict[str, pa.ChunkedArray] = {}
    known: set[str] = set()
    for sheet in sheets.values():
        new = zip(sheet.names, sheet.sample, strict=True)
        samples |= {name: sample for name, sample in new if fold(name) not in known}
        known |= set(map(fold, sheet.names))
    own_file = FILE in known
    if not own_file:
        samples[FILE] = pa.chunked_array([[""]])

    @cache
    def usual_decimal() -> str | None:
        return next(filter(None, (sheet.origin.usual_decimal() for sheet in sheets.values())), None)

    origin = replace(origin, usual_decimal=usual_decimal)
    read = partial(_read, sheets, origin, own_file)
    return Sheet(origin, list(samples), list(samples.values()), [], lambda *_: [], extract=read)


def _read(
    sheets: dict[str, Sheet],
    origin: Origin,
    own_file: bool,
    names: Sequence[str],
    numeric: Collection[str],
    picking: Collection[str],
) -> dict[str, Cells]:
    made = [name for name in names if fold(name) == FILE and not own_file]
    wanted = [name for name in names if name not in made]
    files, rows_so_far = [], 0
    for sheet in sheets.values():
        header = Header(sheet.names)
        if lacking := [name for name in wanted if name not in header]:
            hint = suggestion(lacking[0], sheet.names) or "; add it, or move the file away"
            raise sheet.origin.fault(f"it has no column `{lacking[0]}`, as other files do{hint}")
        files.append(extract(sheet, wanted or sheet.names[:1], numeric, picking))
        rows_so_far += len(_first(files[-1]).rows)
        check_size(origin, rows_so_far, len(names))
    firsts = list(map(_first, files))
    starts = np.cumsum([0, *(each.rows[-1] for each in firsts[:-1])]).tolist()
    rows = pd.Index(np.concatenate([f.rows + at for f, at in zip(firsts, starts, strict=True)]))
    file_of = np.repeat(np.arange(len(files), dtype=np.int32), [len(each.rows) for each in firsts])
    origins = [each.origin for each in firsts]

    def locate(row: int) -> str:
        at = bisect_left(starts, row) - 1
        return origins[at].row(row - starts[at])

    if len(separators := {each.source.separator for each in origins}) == 1:
        source = origin.source.model_copy(update={"separator": separators.pop()})
        origin = replace(origin, source=source)
    else:  # each may have a decimal mark of its own
        for file in files:
            file |= {name: _as_numbers(file[name]) for name in wanted if name in numeric}
    origin = replace(origin, locate=locate, files=tuple(zip(sheets, starts, strict=True)))
    cells = {}
    for name in wanted:
        values = concatenated([file[name].values for file in files])
        cells[name] = Cells(name, values, rows, origin, _legend([file[name] for file in files]))
    if not (made or origin.source.events):  # with `file` in use, equal rows are still distinct
        _refuse_overlap([each.values for each in cells.values()], file_of, list(sheets.values()))
    for name in made:
        legend = Legend(levels=dict(zip(sheets, sheets, strict=True)))
        values = pa.chunked_array([pa.array(list(sheets), pa.large_string()).take(file_of)])
        cells[name] = Cells(name, values, rows, origin, legend)
    origin.note(say("data.stacked", count=len(files)))
    _gather_notes(dict(zip(sheets, origins, strict=True)), origin)
    return cells


def _first(file: dict[str, Cells]) -> Cells:
    return next(iter(file.values()))


def _as_numbers(cells: Cells) -> Cells:
    if is_text(cells.values) and cells.origin.usual_decimal():
        with suppress(DataError):
            read_numbers(trial := cells.unnoted())
            if trial.style.decimal:
                numbers = pa.array(read_numbers(cells), from_pandas=True)
                return replace(cells, values=pa.chunked_array([numbers]))
    return cells


def _legend(columns: list[Cells]) -> Legend:
    levels: dict[object, str] = {}
    for cells in columns:
        for value, name in cells.legend.levels.items():
            if fold(levels.setdefault(value, name)) != fold(name):
                raise cells.origin.fault(
                    f"in `{cells.name}`, {value} stands for `{name}`, but in an earlier file for "
                    f"`{levels[value]}`; code the files alike"
                )
    return Legend(columns[0].legend.label, levels)


def _gather_notes(origins: dict[str, Origin], whole: Origin) -> None:
    """One note of each kind, however many files it is true of."""
    kinds: dict[tuple[str, object], dict[str, Message]] = defaultdict(dict)
    for name, origin in origins.items():
        for note in origin.notes:
            kinds[note.code, note.values.get("column")][name] = note
    for notes in kinds.values():
        name, note = next(iter(notes.items()))
        if len(notes) < len(origins) or any(each != note for each in notes.values()):
            note = say("data.in_files", name=name, note=note, others=len(notes) - 1)
        whole.note(note)


def _refuse_overlap(
    columns: list[pa.ChunkedArray], file_of: np.ndarray, sheets: list[Sheet]
) -> None:
    """Rows that are equal in the columns in use may differ in the others, so those decide."""
    for pair in _overlapping(_row_keys(columns), file_of):
        earlier, later = (sheets[at] for at in pair)
        headers = [Header(sheet.names) for sheet in (earlier, later)]
        shared = [n for n in earlier.names if all(len(each.places(n)) == 1 for each in headers)]
        first, second = (extract(sheet, shared) for sheet in (earlier, later))
        sizes = [len(_first(each).rows) for each in (first, second)]
        keys = _row_keys([concatenated([first[n].values, second[n].values]) for n in shared])
        if _overlapping(keys, np.repeat([0, 1], sizes)):
            again = _first(second).rows[np.isin(keys[sizes[0] :], keys[: sizes[0]])]
            raise later.origin.fault(
                f"it overlaps {earlier.origin.place}, which has {len(again):,} of its rows too, "
                f"from row {again[0]}; remove them from one file or, if equal rows are events of "
                "their own, give the source `events: true`"
            )


def _row_keys(columns: list[pa.ChunkedArray]) -> np.ndarray:
    """A number for each row, which is the same for equal rows."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        if is_text(column):
            column = as_text(column).dictionary_encode().indices
        keys = keys * np.uint64(1_000_003) ^ pd.util.hash_array(column.to_numpy(False))
    return keys


def _overlapping(keys: np.ndarray, file_of: np.ndarray) -> list[tuple[int, int]]:
    """Chance is judged by how often rows repeat within a file."""
    ordered = np.sort(keys)
    if not len(repeats := np.unique(ordered[1:][ordered[1:] == ordered[:-1]])):
        return []
    places = np.flatnonzero(pd.Series(keys).isin(repeats))
    rows = pd.DataFrame({"key": keys[places], "file": file_of[places], "place": places})
    copies = rows.groupby(["key", "file"]).size().to_numpy(float)
    sizes = np.bincount(file_of).astype(float)
    chance = (copies * (copies - 1)).sum() / max((sizes * (sizes - 1)).sum(), 1)
    ends = np.cumsum(sizes)
    rows["at_edge"] = np.isin(places, np.r_[ends - sizes, ends - 1])
    rows = rows.drop_duplicates(["key", "file"]).sort_values(["key", "file"])
    rows["earlier"], rows["edge_before"] = np.roll(rows["file"], 1), np.roll(rows["at_edge"], 1)
    rows = rows[rows.duplicated("key")]
    pairs = rows.groupby(["earlier", "file"]).agg(
        shared=("key", "size"), edge=("at_edge", "any"), edge_before=("edge_before", "any")
    )
    first, second = (sizes[pairs.index.get_level_values(level)] for level in (0, 1))
    many = pairs["shared"] >= BEYOND_CHANCE * (1 + chance * first * second)
    # One export starts with the rows that another ends with.
    meet = pairs["edge"] & pairs["edge_before"] & (np.minimum(first, second) >= FEWEST_ROWS)
    return pairs.index[many | (meet & (chance == 0))].tolist()
