"""Stata and SPSS files, with their labels. What they declare missing is read as missing."""

import io
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat

from pipeline.data.cells import SAMPLE_ROWS, Legend, Origin
from pipeline.data.io.frames import as_arrow
from pipeline.data.io.sheet import Sheet, check_size

# Stata's months, quarters and half years, which the library leaves as counts.
MONTHS_IN = {"%tm": 1, "%tq": 3, "%th": 6}
STATA_EPOCH = np.datetime64("1960-01")


def read_statistical(data: bytes, is_spss: bool, origin: Origin) -> Sheet:
    reader: Callable[..., Any] = pyreadstat.read_sav if is_spss else pyreadstat.read_dta

    def parsed(**options: Any) -> tuple[pd.DataFrame, Any]:
        try:
            return reader(io.BytesIO(data), encoding=origin.source.encoding, **options)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
            raise origin.fault(
                f"the {'SPSS' if is_spss else 'Stata'} file is damaged or cut off ({error}); save "
                "it again, or set its `encoding`"
            ) from None

    top, about = parsed(row_limit=SAMPLE_ROWS)
    names, rows = list(top), parsed(metadataonly=True)[1].number_rows or 0

    def column(frame: pd.DataFrame, name: str) -> pa.ChunkedArray:
        values, form = frame[name], about.original_variable_types.get(name) or ""
        if months := MONTHS_IN.get(form.replace("-", "")[:3]):
            counts = values.to_numpy(float, na_value=np.nan) * months
            values = pd.Series(
                (STATA_EPOCH + counts.astype("timedelta64[M]")).astype("datetime64[us]")
            )
        return as_arrow(values)

    def read(places: Sequence[int], _: Collection[int]) -> list[pa.ChunkedArray]:
        check_size(origin, rows, len(places))
        frame, _ = parsed(usecols=[names[place] for place in places])
        return [column(frame, names[place]) for place in places]

    legends = {}
    for place, name in enumerate(names):
        labels = about.variable_value_labels.get(name, {})
        # Stata's missing values .a to .z may have labels too, under their letters.
        levels = {v: t for v, t in labels.items() if is_spss or not isinstance(v, str)}
        label = about.column_names_to_labels.get(name) or ""
        legends[place] = Legend(label.strip(), dict(sorted(levels.items())))
    sample = [column(top, name) for name in names]
    return Sheet(origin, names, sample, [], read, legends, counts_blank_rows=True, has_totals=False)
