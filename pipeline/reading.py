"""Read a config's data once, hold it to `expect`, and split it into reports."""

from pipeline.config.schema import Config
from pipeline.data.groups import split
from pipeline.data.load import load
from pipeline.data.table import Table
from pipeline.publish.expect import Facts, breach, measure


def read(config: Config) -> tuple[Facts | None, dict[str | None, Table]]:
    """The facts of the whole data, and a table for each value of `by`, or one under None."""
    table = load(config)
    facts = measure(table, config)
    if facts and (broken := breach(facts, config.expect)):
        raise broken
    if not config.by:
        return facts, {None: table}
    return facts, dict(split(table, config).items())
