"""Read a column of numbers as people write them: 1,234.5 or 1.234,5; $12; (3); 4.5%.

Each cell is reduced to its shape, with digits as nines. A million cells have a few dozen shapes,
and only those are examined in Python.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.data.cells import (
    EXACT_POINT,
    Cells,
    encoded,
    is_missing,
    is_number,
    quoted,
)
from pipeline.formatting import counted
from pipeline.results.messages import say

DECIMAL_COMMA = say("data.decimal_comma")
SPACERS = " '’\u00a0\u202f\u2009"
FULL_WIDTH = dict(zip("０１２３４５６７８９．，－％", "0123456789.,-%", strict=True))
CURRENCY = (
    r"[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr|zł|Kč"
)
UNIT = rf"{CURRENCY}|[%‰]"
ACCOUNTING_ZERO = re.compile(rf"({CURRENCY})\s*[-–—]|[-–—]\s*({CURRENCY})")
PARTS = re.compile(
    rf"(?P<before>[^\d.,]{{0,8}})(?P<core>[.,]?\d(?:[\d.,{EXACT_POINT}{SPACERS}]*[\d.,])?)"
    r"(?:[eE][-+]?\d+)?(?P<after>[^\d.,]{0,8})",
    re.ASCII,
)
SIGNS = {("", ""): 1, ("+", ""): 1, ("-", ""): -1, ("", "-"): -1, ("(", ")"): -1}
# The digits and marks of a number, for each decimal mark. The last form is Indian grouping.
CORES = {
    mark: re.compile(
        rf"(\d*|9\d{{0,2}}([{other}{SPACERS}])\d{{3}}(\2\d{{3}})*|9\d?({indian}\d\d)+,\d{{3}})"
        rf"([{mark}{EXACT_POINT}]\d*)?"
    )
    for mark, other, indian in ((".", ",", ","), (",", ".", "(?!)"))
}
NO_VALUE = re.compile(r"[-+−]?(inf|infinity|∞)|-\s*[%‰]|[%‰]\s*-")
# These need no note: they mean the same to everyone.
PLAINLY_MISSING = ("", "NA", "NaN", "nan")


@dataclass(frozen=True)
class Shape:
    text: str
    marks: frozenset[str] = frozenset()  # the decimal marks with which it is a number
    core: str = ""
    affixes: str = ""
    unit: str = ""
    sign: int = 1
    is_dash: bool = False  # a zero, as accounts write it

    @property
    def missing(self) -> bool:
        return is_missing(self.text) or bool(NO_VALUE.fullmatch(self.text.lower()))

    @property
    def is_code(self) -> bool:
        """Such as a postcode, or an account number too long for a float."""
        return bool(re.fullmatch(r"0\d+|\d{16,}", self.text))


def shape_of(text: str) -> Shape:
    if zero := ACCOUNTING_ZERO.fullmatch(text):
        return Shape(text, frozenset(CORES), unit=zero[1] or zero[2], is_dash=True)
    parts = PARTS.fullmatch(text)
    if not parts:
        return Shape(text)
    before, core, after = parts["before"], parts["core"], parts["after"]
    units = re.findall(UNIT, f"{before} {after}")
    left, right = (re.sub("[−–]", "-", re.sub(rf"{UNIT}|\s", "", s)) for s in (before, after))
    if (left, right) not in SIGNS or len(units) > 1:
        return Shape(text, core=core)
    marks = frozenset(mark for mark, form in CORES.items() if form.fullmatch(core))
    return Shape(text, marks, core, before + after, "".join(units), SIGNS[left, right])


def shapes_in(text: pa.Array) -> tuple[np.ndarray, list[Shape]]:
    """The distinct shapes, and each cell's place among them. A leading zero stays a zero."""
    text = pa.concat_arrays([text.cast(pa.large_string())])  # a copy that starts at offset 0
    _, offsets, characters = text.buffers()
    starts = np.frombuffer(offsets, np.int64, len(text) + 1)
    letters = np.frombuffer(characters or b"", np.uint8, starts[-1])
    digit = (letters - np.uint8(ord("0"))) < 10
    follows_digit = np.r_[False, digit]
    follows_digit[starts] = False
    nine = digit & (follows_digit[:-1] | (letters != ord("0")))
    masked = pa.py_buffer(np.where(nine, np.uint8(ord("9")), letters))
    codes, shapes = encoded(pa.Array.from_buffers(text.type, len(text), [None, offsets, masked]))
    return codes, [shape_of(shape) for shape in shapes.to_pylist()]


def shown_decimal(shapes: list[Shape]) -> str | None:
    """The one decimal mark with which all of these are numbers, if there is just one."""
    marks = {".", ","}.intersection(*(shape.marks for shape in shapes if not shape.missing))
    return marks.pop() if len(marks) == 1 else None


def read_numbers(cells: Cells) -> np.ndarray:
    """NaN where a value is missing or infinite; an error at the first cell that is no number."""
    if not is_number(cells.values):
        numbers = _from_text(cells)
    elif pa.types.is_decimal(cells.values.type) or cells.values.type == pa.float32():
        # Through text, so that a stored 0.1 is the 0.1 of every other format.
        numbers = cells.values.cast(pa.string()).cast(pa.float64()).to_numpy()
    else:
        numbers = cells.values.cast(pa.float64(), safe=False).to_numpy()
    if (infinite := np.isinf(numbers)).any():
        cells.note("data.infinite", count=int(infinite.sum()))
        numbers = np.where(infinite, np.nan, numbers)
    for mark in cells.origin.source.na:
        with suppress(ValueError):  # `-200` also stands for `-200,0`
            numbers = np.where(numbers == float(mark.replace(",", ".")), np.nan, numbers)
    return numbers


def plain_digits(text: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py() and (
        pc.any(pc.match_substring_regex(text, "[０-９]")).as_py()
    ):
        for wide, plain in FULL_WIDTH.items():
            text = pc.replace_substring(text, wide, plain)
    return text


def _from_text(cells: Cells) -> np.ndarray:
    text = cells.text()
    if pc.all(pc.ascii_is_decimal(text), min_count=0).as_py():
        return text.cast(pa.float64()).to_numpy()
    text = plain_digits(text)
    codes, shapes = shapes_in(text)
    counts = np.bincount(codes)
    missing = np.array([shape.missing for shape in shapes])
    _refuse(
        cells,
        np.array([not (shape.marks or shape.missing) for shape in shapes])[codes],
        "is not a number; correct it, list it under `na` if it marks a missing value, or "
        "give a predictor `type: category`",
    )
    marked = [i for i in np.flatnonzero(missing) if shapes[i].text not in PLAINLY_MISSING]
    if marked:
        marks = sorted(shapes[i].text for i in marked)
        cells.note("data.missing_marks", marks=quoted(marks), count=int(counts[marked].sum()))
    decimal = _decimal_mark(cells, codes, shapes)
    if any("." in shape.core or "," in shape.core for shape in shapes):
        cells.style.decimal = decimal
    _check_units(cells, codes, shapes)
    if missing.any():
        text = pc.if_else(missing[codes], None, text)
    if (dashes := np.array([shape.is_dash for shape in shapes])).any():
        text = pc.if_else(dashes[codes], "0", text)
        cells.note("data.dash", mark=shapes[dashes.argmax()].text)
    if affixes := "".join({c for shape in shapes for c in shape.affixes}):
        text = pc.utf8_trim(text, affixes)
    for mark in {c for shape in shapes for c in shape.core} - {"0", "9", decimal, EXACT_POINT}:
        text = pc.replace_substring(text, mark, "")
    for mark in {decimal, EXACT_POINT} - {"."}:
        if any(mark in shape.core for shape in shapes):
            text = pc.replace_substring(text, mark, ".")
    if decimal == "," and any("," in shape.core for shape in shapes):
        cells.origin.note(DECIMAL_COMMA)
    signs = np.array([shape.sign for shape in shapes])
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False) * signs[codes]


def _decimal_mark(cells: Cells, codes: np.ndarray, shapes: list[Shape]) -> str:
    counts = np.bincount(codes)
    unfit = {m: np.array([not (m in s.marks or s.missing) for s in shapes]) for m in ".,"}
    stated: str = cells.origin.source.decimal or ""
    if stated or unfit["."].any() or unfit[","].any():
        mark = stated or min(".,", key=lambda m: counts[unfit[m]].sum())
        reason = f"`decimal` is `{mark}`" if stated else f"other cells have `{mark}` for decimals"
        _refuse(cells, unfit[mark][codes], f"is not a number, since {reason}; correct it")
        return mark
    doubtful = np.array(["." in shape.core or "," in shape.core for shape in shapes])
    if not doubtful.any():
        return "."
    used = {mark for shape in shapes for mark in ".," if mark in shape.core}
    # Three decimals would not leave many cells of 10 to 999 whole, as thousands marks do.
    whole = counts[[shape.core.isdigit() and len(shape.core) in (2, 3) for shape in shapes]].sum()
    grouped = len(used) == 1 and whole >= max(2, len(codes) / 50) and counts[doubtful].sum() >= 5
    usual = cells.origin.usual_decimal()
    if used == {","} and usual != "," and (grouped or any(s.unit in ("$", "£") for s in shapes)):
        usual = "."
    if usual is None and used == {"."} and cells.origin.source.separator != ";":
        usual = "."
    if usual is None or (usual in used and (grouped or _dwarfed(shapes, counts, doubtful))):
        raise cells.fault(
            doubtful[codes].argmax(),
            "could have decimals or a thousands mark; write it plainly, or give its `dataset` "
            '`decimal: "."` or `decimal: ","`',
        )
    if thousands := used - {usual}:
        cells.note("data.thousands", mark=thousands.pop())
    return usual


def _dwarfed(shapes: list[Shape], counts: np.ndarray, doubtful: np.ndarray) -> bool:
    """Whether the doubtful cells are nearer the others as thousands: 3.570 beside 3050."""
    digits = np.array([len(re.split(f"[.,{EXACT_POINT}]", shape.core)[0]) for shape in shapes])
    plain = ~doubtful & (digits > 0)
    if counts[plain].sum() < min(counts[doubtful].sum(), max(2, counts.sum() / 50)):
        return False
    others, theirs = (np.average(digits[each], weights=counts[each]) for each in (plain, doubtful))
    return others - theirs > 1.5  # half of the three digits that a thousands mark would add


def _check_units(cells: Cells, codes: np.ndarray, shapes: list[Shape]) -> None:
    """Dollars and euros, or 5% and 0.05, cannot share a column. $5 and 5 can."""
    counts = np.bincount(codes)
    units = np.array([shape.unit for shape in shapes])
    if not (written := sorted(set(units) - {""})):
        return
    unit = cells.style.unit = max(written, key=lambda unit: counts[units == unit].sum())
    other = (units != unit) & (units != "")
    if unit in "%‰":
        other |= np.array([not (s.unit or s.missing or s.text == "0") for s in shapes])
        cells.note("data.percent", unit=str(unit))
    _refuse(cells, other[codes], f"is not in {unit}, as other cells are; use one unit throughout")


def _refuse(cells: Cells, wrong: np.ndarray, cause: str) -> None:
    if wrong.any():
        more = f" ({counted(wrong.sum() - 1, 'more cell')} like it)" if wrong.sum() > 1 else ""
        raise cells.fault(int(wrong.argmax()), cause + more)
