"""Read a column of names. Spellings that differ only in case or spacing are one category."""

import re
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.data.cells import (
    ALWAYS_MISSING,
    EXACT_POINT,
    Cells,
    as_text,
    encoded,
    is_date,
    quoted,
    shortened,
)
from pipeline.data.parsing.dates import read_dates
from pipeline.data.parsing.numbers import read_numbers
from pipeline.data.time.calendar import infer_calendar, number_labels
from pipeline.errors import ConfigError, suggestion
from pipeline.formatting import listed
from pipeline.results.messages import say

NUMBER = r"^-?\d+(\.\d+)?$"
MOST_SUGGESTED = 10_000  # comparing spellings with more categories than this takes too long


def read_categories(cells: Cells, keep_case: bool = False) -> pd.Categorical:
    """In the source's own order if it has one; else sorted, whatever the order of the rows."""
    if has_levels(cells):
        codes, names = pd.factorize(pd.Index(cells.legend.levels.values(), dtype="str"))
        places = _level_places(cells).fill_null(-1).to_numpy()
        values = pd.Categorical.from_codes(np.append(codes, -1)[places], names)
        values[pc.equal(cells.text(), "").to_numpy(False)] = None
        return values.remove_categories(names.intersection([*cells.origin.source.na]))
    codes, written = _encoded(cells)
    names = _tidied(written)
    keys = pc.utf8_lower(names)
    missing = pc.is_in(keys, pa.array(ALWAYS_MISSING)).to_numpy(False)
    if (na := pc.equal(names, "NA").to_numpy(False)).any() and not _has_abbreviations(names, na):
        missing = missing | na
    if _all(pc.is_in(keys.filter(~missing), pa.array(["true", "false"]))):
        names = keys
    elif keep_case or len(pc.unique(keys.filter(~missing))) == 1:  # genotypes: AA, Aa and aa
        keys = names
    spellings = pd.DataFrame(
        {"order": _order(keys, missing), "key": keys.to_pandas(), "name": names.to_pandas()}
    ).assign(rows=np.bincount(codes, minlength=len(names)))[~missing]
    chosen = spellings
    if spellings["key"].duplicated().any():
        chosen = spellings.groupby(["order", "key", "name"], as_index=False)["rows"].sum()
        chosen = chosen.sort_values("rows", ascending=False, kind="stable")
        _note_merged(cells, chosen)
        chosen = chosen.drop_duplicates("key")
    chosen = chosen.sort_values(["order", "key"])
    if marks := sorted(filter(None, written.filter(missing).to_pylist())):
        cells.note("data.missing_marks", marks=quoted(marks), count=0)
    if (chosen["name"] == "NA").any():
        cells.note("data.na_is_a_name")
    places = pc.index_in(keys, pa.array(chosen["key"], keys.type)).fill_null(-1).to_numpy()
    places = np.where(missing, -1, places)
    return pd.Categorical.from_codes(places[codes], pd.Index(chosen["name"].array, dtype="str"))


def has_levels(cells: Cells) -> bool:
    """Whether the source names every value. A scale with only its ends named is of numbers."""
    if not cells.legend.levels:
        return False
    return _all(pc.equal(cells.text().filter(_level_places(cells).is_null()), ""))


def _level_places(cells: Cells) -> pa.Array:
    known = as_text(pa.chunked_array([pa.array(cells.legend.levels)]))
    return pc.index_in(as_text(cells.values), known)


def find_category(text: str, categories: pd.Index) -> str | None:
    """The category that a config's text names."""
    if text in categories:
        return text
    key = re.sub(r"^(-?\d+)\.0+$", r"\1", " ".join(normalize("NFC", text).lower().split()))
    found = categories[categories.str.lower() == key]
    return found[0] if len(found) else None


def no_category(text: str, name: str, categories: pd.Index) -> str:
    known = listed((f"`{shortened(each)}`" for each in categories[:MOST_SUGGESTED]), most=8)
    hint = suggestion(text, categories[:MOST_SUGGESTED]) or f"; it has {known or 'no values'}"
    return f"column `{name}` has no value `{text}`{hint}"


def with_reference(values: pd.Categorical, name: str, reference: str) -> pd.Categorical:
    first = find_category(reference, values.categories)
    if first is None:
        key = ("columns", name, "reference")
        raise ConfigError(no_category(reference, name, values.categories), key)
    return values.reorder_categories(values.categories.drop(first).insert(0, first))


def without_unused(values: np.ndarray | pd.Categorical) -> np.ndarray | pd.Categorical:
    if not isinstance(values, pd.Categorical):
        return values
    used = np.bincount(values.codes.astype(int) + 1, minlength=len(values.categories) + 1)[1:] > 0
    if used.all():
        return values
    places = np.r_[np.cumsum(used) - 1, -1]
    return pd.Categorical.from_codes(places[values.codes], values.categories[used])


def _encoded(cells: Cells) -> tuple[np.ndarray, pa.Array]:
    """Only the distinct values are tidied, which spares several copies of a long column."""
    if cells.values.type not in (pa.string(), pa.large_string()) or not len(cells.values):
        return encoded(_text(cells))
    coded = cells.values.dictionary_encode(null_encoding="encode").combine_chunks()
    codes, written = encoded(replace(cells, values=pa.chunked_array([coded.dictionary])).text())
    return codes[coded.indices.to_numpy()], written


def _text(cells: Cells) -> pa.Array:
    if pa.types.is_floating(cells.values.type):
        return number_labels(read_numbers(cells)).fill_null("")
    if is_date(cells.values):
        dates = pd.Series(read_dates(cells))
        labels = infer_calendar(dates).labels(dates).fillna("")
        return pa.chunked_array(pa.table({"": labels})[0]).combine_chunks()
    return cells.text()


def _has_abbreviations(names: pa.Array, skipped: np.ndarray) -> bool:
    """Beside EU or EMEA, NA may be North America. Beside words, it is R's mark for a gap."""
    names = names.filter(~skipped)
    answers = pc.is_in(names, pa.array(["TRUE", "FALSE", "YES", "NO"], names.type))
    short = pc.match_substring_regex(names, "^[A-Z]{2,5}$")
    return bool(pc.any(pc.and_not(short, answers)).as_py())


def _tidied(names: pa.Array) -> pa.Array:
    """Single spaces, accents in one piece, and 12 for a spreadsheet's 12.0."""
    if not _all(pc.string_is_ascii(names)):
        composed = (normalize("NFC", name).replace(EXACT_POINT, ".") for name in names.to_pylist())
        names = pa.array(composed, names.type)
    names = pc.utf8_trim_whitespace(pc.replace_substring_regex(names, r"[\s\p{Z}\x00]+", " "))
    return pc.replace_substring_regex(names, r"^(-?\d+)\.0+$", r"\1")


def _order(keys: pa.Array, missing: np.ndarray) -> pd.Series:
    """Numbers by size; words as a dictionary has them, whatever their case and accents."""
    if _all(pc.match_substring_regex(keys.filter(~missing), NUMBER)):
        return pc.if_else(missing, None, keys).cast(pa.float64()).to_pandas()
    if not _all(pc.string_is_ascii(keys)):
        keys = pc.replace_substring_regex(pc.utf8_normalize(keys, "NFKD"), r"\p{Mn}", "")
    return pc.utf8_lower(keys).to_pandas()


def _note_merged(cells: Cells, spellings: pd.DataFrame) -> None:
    usual = spellings.groupby("key")["name"].transform("first")
    others = spellings["name"] != usual
    pairs = zip(spellings["name"][others], usual[others], strict=True)
    merged = [say("data.spelling", other=shortened(a), usual=shortened(b)) for a, b in pairs]
    cells.note("data.spellings", merged=merged)


def _all(flags: pa.Array) -> bool:
    return pc.all(flags, min_count=0).as_py()
