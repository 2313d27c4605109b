"""Track files in transform and corner_pin, against mappings worked out by hand or by OpenCV."""

import json

import cv2
import numpy as np
import pytest

from support.comps import OUT, check, comp, refusal, rendered, save
from support.geometry import CORNERS, MIDDLE, PLATE, QUAD, WIDE, moved
from support.harness import node, prism, render_all, write_comp
from support.picture import flat, load
from support.warping import about, move, rotation, scaling

CLOSE = [[2, 1], [30, 2], [29, 22], [1, 23.5]]


def track_text(*frames, plane=None, **top):
    """Each of `frames`, from 1 on, has the places of all the points."""
    extra = {} if plane is None else {"plane": plane}
    points = [{"keys": dict(enumerate(keys, 1))} | extra for keys in zip(*frames, strict=True)]
    return json.dumps({"points": points} | top)


def perspective(start, end):
    return cv2.getPerspectiveTransform(np.float32(start), np.float32(end))


def test_nodes_match_and_undo_a_move(tmp_path):
    """A track only changes the mapping that a back end is given, so one back end will do."""
    inner = [[4, 4], [26, 3], [28, 20], [5, 21]]
    files = {
        "turn": track_text([[10, 10], [30, 10]], [[10, 10], [10, 30]]),
        "grow": track_text([[10, 10], [14, 10], [3, 3]], [[10, 10], [10, 22], [5.5, 2]]),
        "late": track_text([[1, 1]], [[3, 1]], [[7, 2]], reference=3),
        "plane": track_text(inner, QUAD, plane=0),
        "close": track_text(inner, CLOSE),
        "loose": track_text(inner, QUAD),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    turn, lean = about((10, 10), rotation(-90)), perspective(inner, QUAD)
    rows = [row for x, y in inner for row in ([x, -y, 1, 0], [y, x, 0, 1])]
    a, b, x, y = np.linalg.lstsq(rows, np.ravel(QUAD))[0]
    skewed = np.vstack([np.linalg.lstsq(np.c_[inner, np.ones(4)], QUAD)[0].T, [0, 0, 1]])

    def dot(got):
        assert got.window == (9, 19, 11, 21) and (got.pixels == 1).all()

    def transform(track, picture=PLATE, **keys):
        return node("transform", picture, track=track, **keys)

    def pin(track, **keys):
        return node("corner_pin", PLATE, track=track, **keys)

    def to(*matrices, picture=PLATE):
        return moved(picture, *matrices, slack=3)

    square, grown = flat(1, (19, 9, 21, 11), (32, 24)), about(MIDDLE, scaling(1.25, 1.25))
    results = [
        (transform("turn", square), dot),
        (transform("turn", square, center=[3, 70]), dot),
        (transform("turn", translate=[2, 0]), to(turn @ move(2, 0))),
        (transform("turn", invert=True), to(np.linalg.inv(turn))),
        (transform("turn", stabilize=True, scale=1.25), to(grown @ np.linalg.inv(turn))),
        (transform("turn", track_motion="translate"), to(move(-10, 10))),
        (transform("grow", track_points=[2]), to(move(2.5, -1))),
        (transform("grow", track_points=[0, 1]), to(about((10, 10), rotation(-90) @ scaling(3, 3)))),
        (transform("grow", track_points=[0, 1], track_motion="rotate"), to(move(0, 4) @ turn)),
        (
            transform("turn", WIDE),
            to(about((10, 10), scaling(0.25, 0.5) @ rotation(-90) @ scaling(2, 1)), picture=WIDE),
        ),
        (transform("late"), to(move(-4, -1))),
        (transform("late", track_frame=1), to(move(2, 0))),
        (
            transform("late", track_frame=1, motion_blur=True, shutter=1, shutter_offset="end"),
            to(move(0.5, 0), move(1.5, 0)),
        ),
        (transform("plane"), to(lean)),
        (transform("loose"), to(np.array([[a, -b, x], [b, a, y], [0, 0, 1]]))),
        (transform("loose", track_motion="skew"), to(skewed)),
        (pin("loose"), to(perspective(CORNERS, QUAD))),
        (pin("close", invert=True), to(perspective(CLOSE, CORNERS))),
        (pin("plane", stabilize=True), to(np.linalg.inv(lean))),
        (pin("close", to=inner, **{"from": inner}), to(perspective(inner, CLOSE))),
        (pin("late", to=QUAD), to(move(-4, -1) @ perspective(CORNERS, QUAD))),
    ]
    pictures = render_all(tmp_path, [it for it, _ in results], "cpu", frames="2")
    for index, (picture, (_, judge)) in enumerate(zip(pictures, results, strict=True)):
        print("result", index)
        judge(picture)


def test_a_still_picture_moves_in_every_frame_and_blurs_at_the_ends(tmp_path):
    (tmp_path / "t.json").write_text(track_text([[0, 0]], [[4, 0]], [[8, 0]]))
    it = node("transform", PLATE, track="t.json", motion_blur=True)
    prism(
        "render",
        write_comp(tmp_path, {"out": node("write", it, file="o.#.exr", depth="float")}),
        "--frames=1-3",
    )
    for frame, x in enumerate((0, 4, 8), 1):
        moved(PLATE, move(x - 0.5, 0), move(x + 0.5, 0), slack=1)(load(tmp_path / f"o.{frame}.exr"))


def using(keys=""):
    return comp(f"it: {{type: transform, in: plate, track: t.json{keys}}}", OUT)


ONE, TWO = track_text([[1, 1]], [[2, 1]]), track_text([[1, 1], [1, 1]])


@pytest.mark.parametrize(
    ("text", "keys", "status", "words"),
    [
        (None, "", 1, "t.json: No such file"),
        ("", "", 1, "t.json:1: it is not valid JSON"),
        ('{"points": [\n{"keys": {"1": [1, 1]\n', "", 1, "t.json:3: it is not valid JSON"),
        ('{"points": [{"keys": {"1": [1, 1], "1": [2, 2]}}]}', "", 1, "duplicate"),
        ('{"points": [{"keys": {"1": [1, 1], "01": [2, 2]}}]}', "", 1, "points.0.keys: frame 1 has two keys"),
        ("[1, 2]", "", 1, "t.json: it is not a track file"),
        ('{"points": [{"keys": {"1": [1, 1]}}, {}]}', "", 1, "t.json: points.1.keys: expected a map"),
        ('{"points": [{"keys": {"one": [1, 1]}}]}', "", 1, "points.0.keys: 'one' is not a frame number"),
        ('{"points": [{"keys": {"1": [1, null]}}]}', "", 1, "points.0.keys: frame 1: expected [x, y]"),
        ('{"points": [{"keys": {"1": [1, 1e99]}}]}', "", 1, "points.0.keys: frame 1: expected [x, y]"),
        (
            '{"points": [{"keys": {"0": [1, 1], "2": [1, 1]}}]}',
            "",
            1,
            "t.json: point 0 has no key at frame 1; its keys run from 0 to 2",
        ),
        (ONE, ", track_frame: 7", 1, "no key at the reference frame 7"),
        (ONE, ", track_points: [1]", 2, "t.json has no point 1; its last is 0"),
        (ONE, ", track_motion: perspective", 2, "'perspective' needs 4 points, but has 1"),
        (TWO, "", 2, "lie at one place"),
    ],
)
def test_a_wrong_track_is_refused_with_its_place(text, keys, status, words, tmp_path):
    if text is not None:
        (tmp_path / "t.json").write_text(text)
    said = refusal(tmp_path, using(keys), status=status)
    assert said.startswith("c.yaml:5: ") and "it" in said and words in said


@pytest.mark.parametrize("points", [QUAD[:3], [[9, 9], *QUAD]])
def test_a_screen_insert_takes_exactly_four_points(points, tmp_path):
    (tmp_path / "t.json").write_text(track_text(points))
    said = refusal(tmp_path, comp("it: {type: corner_pin, in: plate, track: t.json}", OUT))
    assert f"need 4 points, but have {len(points)}" in said and "track_points" in said


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("transform, stabilize: true", "`stabilize` does nothing without a `track`"),
        ("directional_blur, zoom: 0.5", "`zoom` does nothing without `mode: zoom`"),
        ("directional_blur, spin: 9", "`spin` does nothing without `mode: spin`"),
    ],
)
def test_a_setting_that_lacks_its_partner_gets_a_warning(keys, words, tmp_path):
    path = save(tmp_path, comp(f"it: {{in: plate, type: {keys}}}", OUT))
    assert words in prism("render", path, "--backend=cpu").stderr


def test_a_track_saved_on_windows_is_read(tmp_path):
    text = json.dumps(json.loads(ONE), indent=2).replace("\n", "\r\n")
    (tmp_path / "t.json").write_bytes(text.encode("utf-8-sig"))
    assert rendered(tmp_path, using()) == [0.25, 0.5, 0.125, 1]


def test_a_track_is_an_input(tmp_path):
    (tmp_path / "t.json").write_text(ONE)
    assert "t.json" in check(tmp_path, using())["reads"]
    assert "t.json is an input" in refusal(tmp_path, using(), "--report=t.json")
    assert "no key at frame 3" in prism("check", "c.yaml", "--frames=3", status=1, cwd=tmp_path).stderr
    assert (tmp_path / "t.json").read_text() == ONE
