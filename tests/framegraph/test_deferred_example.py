"""examples/deferred draws its scene, on a library that needs nothing of the compositor's."""

import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from support import harness

EXAMPLE = harness.BUILD / "examples" / "deferred" / "deferred"
WIDTH, HEIGHT = 960, 540

# The scene, as the example's shaders state it.
EYE, TARGET, LENS = np.array([0, 4.6, 10.5]), np.array([0, 0.55, 0]), np.array([0.48, -0.27])
BALL, TO_SUN = np.array([0, 1.3, 0]), np.array([-0.75, 0.6, 0.35])


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deferred")
    command = [EXAMPLE, folder / "picture.ppm", folder / "plan.svg"]
    done = subprocess.run(command, env=harness.environment(), capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), "the validation layers print here"
    return folder, done.stdout


def unit(vector):
    return vector / np.linalg.norm(vector)


def color_at(folder, point):
    header, data = f"P6\n{WIDTH} {HEIGHT}\n255\n".encode(), (folder / "picture.ppm").read_bytes()
    assert data.startswith(header)
    ahead = unit(TARGET - EYE)
    right = unit(np.cross(ahead, [0, 1, 0]))
    seen = np.array([right, np.cross(right, ahead), ahead]) @ (point - EYE)
    x, y = ((seen[:2] / seen[2] / LENS + 1) / 2 * [WIDTH, HEIGHT]).astype(int)
    return np.frombuffer(data[len(header) :], np.uint8).reshape(HEIGHT, WIDTH, 3)[y, x].astype(int)


def test_the_ball_casts_a_shadow_that_only_the_sky_lights(drawn):
    shadow = BALL - TO_SUN * BALL[1] / TO_SUN[1] + [0.7, 0, 0]
    shaded, lit = color_at(drawn[0], shadow), color_at(drawn[0], np.array([0.5, 0, 1.6]))
    assert shaded[0] < lit[0] - 50
    assert shaded[2] > shaded[0] + 20 and lit[2] < lit[0] + 5


def test_the_sun_glints_where_the_ball_mirrors_it(drawn):
    glint = BALL + 1.3 * unit(unit(TO_SUN) + unit(EYE - BALL))
    assert color_at(drawn[0], glint).min() > 250
    assert color_at(drawn[0], BALL).max() < 240


def test_pillars_have_their_colors_unless_the_ball_hides_them(drawn):
    for channel, turn in enumerate(np.radians([0, 120, 240])):
        color = color_at(drawn[0], np.array([3.5 * np.sin(turn), 0.1, 3.5 * np.cos(turn)]))
        assert color[channel] > np.delete(color, channel).max() + 60
    assert np.ptp(color_at(drawn[0], np.array([0, 1, -3.5]))) < 30


def test_the_plan_has_five_passes_and_reuses_memory(drawn):
    folder, text = drawn
    assert re.findall(r"^ +\d  (\w+)$", text, re.M) == ["shadow", "gbuffer", "lighting", "post", "present"]
    mebibytes = dict(re.findall(r"^  (without reuse|allocated|floor) +([\d.]+) MiB", text, re.M))
    assert float(mebibytes["floor"]) == float(mebibytes["allocated"]) < float(mebibytes["without reuse"])
    labels = {element.text for element in ElementTree.parse(folder / "plan.svg").iterfind(".//{*}text")}
    assert labels >= {"shadowMap", "normal", "albedo", "depth", "hdr", "ldr"}


def test_the_library_links_no_codec_color_or_window_library():
    def needed(path):
        listing = subprocess.check_output(["readelf", "--dynamic", path], text=True)
        return set(re.findall(r"\(NEEDED\).*\[(.+?)\.so", listing))

    runtime = {
        "ld-linux-x86-64",
        "ld-linux-aarch64",
        "libc",
        "libm",
        "libdl",
        "libpthread",
        "libgcc_s",
        "libasan",
        "libubsan",
    }
    assert needed(harness.BUILD / "libprism_framegraph.so") - runtime == {"libxxhash"}
    assert needed(EXAMPLE) - runtime == {"libprism_framegraph"}
