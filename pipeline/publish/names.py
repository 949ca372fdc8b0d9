"""Turn the values of a `by` column into folder names that every system accepts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from pipeline.publish.fingerprint import digest

LONGEST = 50  # characters; even at four bytes each, a name with its suffixes fits in 255
PLAIN = re.compile(r"[^\W_]([\w .-]*\w)?")
# The overview's own files and folders, Windows' devices, and the shape of a name with a digest.
TAKEN = re.compile(
    r"history|figures|.*\.(html|md|json|csv)|(con|prn|aux|nul|com\d|lpt\d)( *\..*)?"
    r"|.*-[0-9a-f]{12}",
    re.IGNORECASE,
)


def folder_names(values: Iterable[str]) -> dict[str, str]:
    """A plain value names its own folder. Any other gets a digest, which keeps it distinct."""
    folded = {value: unicodedata.normalize("NFKC", value).casefold() for value in values}
    alike = Counter(folded.values())  # some disks ignore case
    return {
        value: value if _is_plain(value) and alike[key] == 1 else _with_digest(value)
        for value, key in folded.items()
    }


def _is_plain(value: str) -> bool:
    return len(value) <= LONGEST and bool(PLAIN.fullmatch(value)) and not TAKEN.fullmatch(value)


def _with_digest(value: str) -> str:
    words = re.sub(r"[\W_]+", "-", value)[:LONGEST].strip("-")
    return f"{words or 'group'}-{digest(value)[:12]}"
