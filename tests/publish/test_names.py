import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pipeline.publish.names import folder_names


def test_plain_values_name_their_own_folders():
    values = ["I", "New York", "St. Louis", "2018", "Zürich", "東京", "a_b-c"]
    assert list(folder_names(values).values()) == values


def test_a_name_does_not_depend_on_unlike_groups():
    assert folder_names(["a/b"])["a/b"] == folder_names(["a:b", "a/b", "a-b"])["a/b"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.sets(st.text() | st.text("aA./\\ -é\u0301")))
@example({"", ".", "..", "nul", "COM1.txt", "History", "status.json", "𝐀" * 300, "a" * 300, "a\n"})
@pytest.mark.slow
def test_any_values_get_safe_and_distinct_names(values):
    names = folder_names(values).values()
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(values)
    for name in names:
        assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^[. -]|[. ]$', name)
        assert 0 < len(f"{name}.html".encode()) <= 255
        assert name.lower() not in ("history", "figures", "status.json", "nul", "com1.txt")
