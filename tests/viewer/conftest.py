"""One virtual screen for each file of tests, and a small comp for each test."""

import pytest

from support.picture import flat, speckle
from viewer.comps import COMP
from viewer.desk import virtual_desk


@pytest.fixture(name="desk", scope="module")
def desk_fixture(tmp_path_factory):
    with virtual_desk(tmp_path_factory.mktemp("desk")) as desk:
        yield desk


@pytest.fixture(name="comp")
def comp_file(tmp_path):
    speckle((0, 0, 160, 100), low=0, high=1).map(lambda p: p * [1, 1, 1, 0] + [0, 0, 0, 1]).save(
        tmp_path / "plate.exr"
    )
    flat([0.6, 0.2, 0, 0.7], (30, 20, 90, 70), (160, 100)).save(tmp_path / "cg.exr")
    (tmp_path / "comp.yaml").write_text(COMP, encoding="utf-8")
    return tmp_path / "comp.yaml"
