import stat

from navcore.core.output import write_file


def test_overwriting_keeps_the_mode_and_the_link(tmp_path):
    (private := tmp_path / "private.csv").write_text("earlier")
    private.chmod(0o600)
    (link := tmp_path / "latest.csv").symlink_to(private.name)
    write_file(link, b"later")
    assert (link.is_symlink(), private.read_text()) == (True, "later")
    assert stat.S_IMODE(private.stat().st_mode) == 0o600


def test_a_new_file_gets_the_usual_mode(tmp_path):
    (tmp_path / "usual").write_text("")
    write_file(tmp_path / "new", b"")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode
