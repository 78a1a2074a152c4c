import pytest


@pytest.fixture
def saved(tmp_path):
    """A file with the given text or bytes."""

    def saved(content, name="results"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved
