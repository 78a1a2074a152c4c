import pytest

from tablegen.basics.files import replacing, write_file


def test_a_link_and_a_mode_survive(tmp_path):
    target, link = tmp_path / "real.csv", tmp_path / "link.csv"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_file(link, "new")
    assert link.is_symlink() and target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == 0o640


def test_a_write_in_progress_is_left_alone(tmp_path):
    with replacing(tmp_path / "t.csv") as stream:
        stream.write(b"slow")
        write_file(tmp_path / "t.csv", "quick")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["slow"]


def test_a_folder_is_no_file(tmp_path):
    with pytest.raises(ValueError, match="Is a directory"):
        write_file(tmp_path, "text")
