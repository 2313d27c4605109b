"""The files of a pinned release never change."""

from release.frozen import RELEASES, checksums, each_release


def test_release_1_0_is_pinned():
    """Without its folder, the tests of each release would pass by having nothing to do."""
    assert RELEASES[0].name == "1.0"


@each_release
def test_no_file_of_a_release_has_changed(release):
    assert checksums(release) == (release / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
