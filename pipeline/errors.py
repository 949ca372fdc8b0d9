"""Problems that the user can mend. Each message gives the place, the cause and the mend."""

from collections.abc import Iterable
from difflib import get_close_matches

# The way to a value in a config, such as ("predictors", 1). The command turns it into a line.
Key = tuple[str | int, ...]


class PipelineError(Exception):
    exit_code = 1

    def __init__(self, message: str, key: Key = ()) -> None:
        super().__init__(message, key)  # both in `args`, so that it survives pickling
        self.message = message
        self.key = key

    def __str__(self) -> str:
        return self.message


class DataError(PipelineError):
    """The source cannot be read, or its data cannot be modelled."""


class TooFewRowsError(DataError):
    """No model can be fitted. In one group of a `by` report, this does not fail the run."""


class ConfigError(PipelineError):
    """The config or the command line is wrong."""

    exit_code = 2


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return "; did you mean `x`?" for the nearest choice, or nothing."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), by_folded, n=1)
    return f"; did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
