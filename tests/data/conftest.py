import pytest

from pipeline.data.load import load
from tests.data.helpers import config_in


@pytest.fixture
def read(tmp_path):
    """Load `content` as data.csv. `source` has the dataset's keys; the rest are the config's."""

    def read(content, source=None, **keys):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "data.csv").write_bytes(data)
        return load(config_in(tmp_path, dataset={"path": "data.csv"} | (source or {}), **keys))

    return read
