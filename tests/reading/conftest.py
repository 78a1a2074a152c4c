import pytest


@pytest.fixture
def saved(tmp_path):
    """A file with the given text or bytes."""

    def saved(content):
        path = tmp_path / "results"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved
