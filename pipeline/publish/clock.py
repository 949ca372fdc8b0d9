"""The one place that reads the time. It never reaches `results.json`."""

from datetime import datetime


def now() -> datetime:
    """In the machine's own zone, which is the one that pages show."""
    return datetime.now().astimezone().replace(microsecond=0)
