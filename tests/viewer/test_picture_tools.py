"""Handles, roto, trackers, picking and scopes, and a whole shot that is built with them."""

import json

import numpy as np
from scipy import ndimage

from files import exr
from support.harness import prism, wait_until
from support.picture import Picture, flat, load
from viewer.comps import COMP, read


def test_a_shot_is_built_from_nothing_and_renders_as_it_was_shown(desk, tmp_path):
    texture = ndimage.gaussian_filter(np.random.default_rng(0).random((60, 60)), 1.5) * 4 - 1.5
    for frame in (1, 2, 3):
        pixels = np.full((120, 200, 4), [0.05, 0.5, 0.08, 1], np.float32)
        x, y = 57 + 3 * frame, 28 + 2 * frame
        pixels[y : y + 60, x : x + 60, :3] = texture.clip(0.1, 1)[..., None] * [0.9, 0.4, 0.3]
        Picture(pixels).save(tmp_path / f"screen.{frame}.exr")
    flat([0.1, 0.2, 0.6, 1], (0, 0, 200, 120)).save(tmp_path / "sky.exr")

    with desk.viewing(cwd=tmp_path):
        desk.add("read")
        desk.fill("file", "screen.#.exr")
        desk.point("graph")
        desk.keys("1")
        desk.add("keylight")
        desk.click("pick screen")
        desk.click(desk.pixel(20, 100, 200))
        wait_until(lambda: "error chroma_key1" not in desk.map(), "the screen's colour")

        desk.add("roto")
        for x, y in [(70, 40), (110, 40), (110, 80), (70, 80)]:
            desk.click(desk.pixel(x, y, 200))
        desk.keys("Return")
        desk.click("Trackers")
        desk.click(desk.pixel(90, 60, 200))
        desk.click("Track")
        desk.wait_to_hear("Tracked into")

        desk.add("merge")
        empty = desk.beside("graph", -300, 0)
        desk.click(empty)
        desk.add("read", empty)
        desk.fill("file", "sky.exr")
        desk.drag("port blend1 a", "node roto1")
        desk.drag("output read2", "port blend1 b")
        desk.click("node blend1")
        desk.add("write")
        desk.fill("file", "out.#.png")
        desk.point("graph")
        desk.keys("1", "End", "ctrl+s")
        desk.type("shot.yaml")

        prism("render", tmp_path / "shot.yaml", "--backend=cpu")
        last = load(tmp_path / "out.3.png").pixels[..., :3]
        desk.show_only_the_picture()
        desk.wait_for_picture(np.round(last * 255))

        (tmp_path / "out.3.png").unlink()
        desk.keys("F5", "Return")
        desk.wait_to_hear("Rendered 3 frames")
        assert np.array_equal(load(tmp_path / "out.3.png").pixels[..., :3], last)

    # The white shape has moved with the texture, by (6, 4), and the sky has replaced the screen.
    rows, columns = np.nonzero(last.min(-1) > 0.9)
    assert np.abs([columns.min() - 76, columns.max() - 115, rows.min() - 44, rows.max() - 83]).max() <= 1
    assert np.abs(last[5, 5] * 255 - [89, 124, 203]).max() <= 1


def test_handles_move_a_transform_a_corner_pin_a_crop_and_a_shape(desk, comp):
    shape = "{points: [{at: [20, 20]}, {at: {keys: {1: [120, 20]}}}, {at: [120, 80]}]}"
    more = f"""
  move: {{type: transform, in: plate}}
  pin: {{type: corner_pin, in: plate}}
  cut: {{type: crop, in: plate}}
  draw: {{type: roto, in: plate, shapes: [{shape}]}}
"""
    comp.write_text(COMP + more, encoding="utf-8")
    with desk.viewing(comp, "--node", "plate", "--frame", 5):
        desk.click("node move")
        desk.drag("handle translate", desk.pixel(100, 60, 160))
        desk.drag("handle rotate", desk.pixel(100, 10, 160))
        desk.click("node pin")
        desk.drag("handle to.2", desk.pixel(140, 90, 160))
        desk.click("node cut")
        desk.drag("handle box.7", desk.pixel(30, 70, 160))
        desk.click("node draw")
        desk.drag("handle shapes.0.points.1", desk.pixel(130, 30, 160))
        desk.click(desk.pixel(70, 50, 160), holding="ctrl")
        desk.save()
    nodes = read(comp)["nodes"]
    points = [point["at"] for point in nodes["draw"]["shapes"][0]["points"]]
    for got, expected, within in [
        (nodes["move"]["translate"], [20, 10], 0.5),
        (nodes["move"]["rotate"], 90, 1),
        (nodes["pin"]["to"], [[0, 0], [160, 0], [140, 90], [0, 100]], 0.5),
        (nodes["cut"]["box"], [0, 0, 160, 70], 0),
        ([points[1]["keys"][frame] for frame in (1, 5)], [[120, 20], [130, 30]], 0.5),
        ((points[3][0] - 20) * 0.6, points[3][1] - 20, 0.2),  # the new point is on the old outline
    ]:
        np.testing.assert_allclose(got, expected, rtol=0, atol=within)


def test_a_click_picks_a_cryptomatte_object_by_its_name_or_else_its_id(desk, tmp_path):
    ids = np.repeat(np.array([0x3F123456, 0x40200000], np.uint32).view(np.float32), 20) * np.ones(
        (20, 1), "f"
    )
    one, zero = np.ones_like(ids), np.zeros_like(ids)
    channels = {"R": one, "Object00.R": ids, "Object00.G": one, "Object00.B": zero, "Object00.A": zero}
    about = {"cryptomatte/abc/name": "Object", "cryptomatte/abc/manifest": json.dumps({"tree": "3f123456"})}
    exr.save(tmp_path / "cg.exr", exr.Part(channels, (0, 0), (0, 0, 40, 20), about))
    comp = tmp_path / "comp.yaml"
    comp.write_text("nodes:\n  cg: {type: read, file: cg.exr}\n  matte: {type: cryptomatte, in: cg}\n")
    with desk.viewing(comp, "--node", "cg"):
        desk.click("node matte")
        desk.click("pick names")
        for x in (10, 30):
            desk.click(desk.pixel(x, 10, 40))
            desk.wait_for_title("*")
            desk.save()
    assert read(comp)["nodes"]["matte"]["names"] == ["tree", "<2.5>"]


def test_the_scopes_plot_the_codes_that_are_shown(desk, tmp_path):
    codes = np.array([188, 118, 63]) / 255

    def lit(channel):
        """Where the scope is bright, from its bottom left and as parts of its size."""
        x0, y0, x1, y1 = map(round, desk.box("scope"))
        plot = desk.screen()[y0:y1, x0:x1][::-1]
        bright = plot.min(-1) > 200 if channel is None else plot[..., channel] - plot[..., channel - 1] > 80
        return (np.argwhere(bright)[:, ::-1] + 0.5) / (x1 - x0, y1 - y0)

    def near(points, axis, expected):
        return len(points) and np.abs(points[:, axis] - expected).max() < 0.015

    with desk.viewing(flat([0.5, 0.18, 0.05, 1], (0, 0, 256, 16)).save(tmp_path / "still.exr")):
        desk.keys("s")
        wait_until(lambda: all(near(lit(it), 1, codes[it]) for it in range(3)), "the waveform")
        desk.click("Histogram")
        wait_until(lambda: all(near(lit(it), 0, codes[it]) for it in range(3)), "the histogram")
        desk.click("Vectorscope")
        luma = codes @ [0.2126, 0.7152, 0.0722]
        chroma = 0.5 + (codes[[2, 0]] - luma) / [1.8556, 1.5748]
        wait_until(lambda: near(lit(None), [0, 1], chroma), "the vectorscope")
