"""One table for each value of `by`."""

from dataclasses import replace

from pipeline.config.schema import Config
from pipeline.data.table import Table


def split(table: Table, config: Config) -> dict[str, Table]:
    groups = table.frame.groupby(config.by, observed=True)
    return {str(name): replace(table, frame=rows, rows_read=len(rows)) for name, rows in groups}
