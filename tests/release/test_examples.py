"""Every example renders, from footage that the project paints itself."""

import json
import shutil
import subprocess

import jsonschema
import numpy as np
import pytest
import yaml

from formats.through import ffprobe
from support.harness import BUILD, ROOT, environment, needs, prism
from support.picture import load


@pytest.fixture(name="examples", scope="module")
def examples_with_footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copy") / "examples"
    shutil.copytree(ROOT / "examples", folder, ignore=shutil.ignore_patterns("footage", "out"))
    prism("render", folder / "footage.yaml", "--frames=1011-1013", "--backend=cpu")
    return folder


def rendered(examples, name, *options):
    assert prism("render", examples / f"{name}.yaml", "--quiet", "--backend=cpu", *options).stderr == ""
    return load(examples / f"out/{name}.png").pixels


def test_the_slap_comp_is_the_picture_in_the_readme(examples):
    shown = load(ROOT / "docs/images/slap_comp.jpg").pixels
    assert np.abs(rendered(examples, "slap_comp") - shown).mean() < 0.01


def test_no_green_is_left_in_the_green_screen(examples):
    def greenness(pixels):
        return pixels[..., 1] - np.maximum(pixels[..., 0], pixels[..., 2])

    assert np.median(greenness(load(examples / "footage/dandelion.exr").pixels)) > 0.1
    assert greenness(rendered(examples, "green_screen")).max() < 0.03


def test_the_lights_add_up_and_the_cryptomatte_grades_only_some_balloons(examples):
    untouched = [f"--set={name}.bypass=true" for name in ("cooler", "lower", "brighter")]
    to_exr = ["--set=out.in=rebuilt", f"--set=out.file={examples}/rebuilt.exr"]
    prism("render", examples / "aov_rebuild.yaml", "--backend=cpu", *untouched, *to_exr)
    beauty, rebuilt = load(examples / "footage/balloons.1012.exr"), load(examples / "rebuilt.exr")
    assert np.allclose(rebuilt.on(beauty.window)[..., :3], beauty.pixels[..., :3], rtol=0.004, atol=0.002)
    change = np.abs(
        rendered(examples, "aov_rebuild") - rendered(examples, "aov_rebuild", "--set=distant.mix=0")
    )
    assert (
        change[260, 640, :3].max() > 0.05 and change[200, 950].max() < 0.005
    )  # the middle balloon; the hero


def test_the_finished_shot_follows_its_track_and_is_the_picture_in_the_tutorial(examples):
    tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    (command,) = (line.split() for line in tutorial.splitlines() if line.startswith("    prism track"))
    prism(*command[1:], "--quiet", cwd=examples)
    assert prism("render", examples / "finish.yaml", "--frames=1013", "--backend=cpu", "--quiet").stderr == ""
    shown = load(ROOT / "docs/images/finish.jpg").pixels
    assert np.abs(load(examples / "out/finish.1013.png").pixels - shown).mean() < 0.01


def test_the_daily_has_a_slate_and_the_review_joins_the_shots(examples):
    cut = ["--var=first=1011", "--var=last=1013", "--backend=cpu", "--quiet"]
    assert prism("render", examples / "daily.yaml", "--shots", examples / "shots.csv", *cut).stderr == ""
    video = ffprobe(examples / "out/sh010_comp_v003.mov")[0]
    assert (video["codec_name"], video["width"], video["nb_frames"]) == ("prores", 1920, "4")
    prism("render", examples / "review.yaml", "--set=cut.frames=[2-4, 2-4]", "--backend=cpu")
    assert ffprobe(examples / "out/review.mp4")[0]["nb_frames"] == "6"


@pytest.mark.parametrize(
    ("codec", "extension", "name"), [("dnxhr_hq", "mxf", "dnxhd"), ("h264", "mp4", "h264")]
)
def test_the_daily_follows_an_aces_config(examples, codec, extension, name):
    needs("OpenColorIO", 2, 5)
    variables = {
        "first": 1012,
        "last": 1012,
        "codec": codec,
        "extension": extension,
        "display": "Rec.1886 Rec.709 - Display",
    }
    options = [f"--var={key}={value}" for key, value in variables.items()]
    prism("render", examples / "daily.yaml", *options, "--backend=cpu", env={"OCIO": "ocio://default"})
    video = ffprobe(examples / f"out/sh010_comp_v003.{extension}")[0]
    assert (video["codec_name"], video["color_transfer"], video["color_primaries"]) == (
        name,
        "bt709",
        "bt709",
    )


def test_the_schema_accepts_every_example_and_refuses_a_typo():
    validator = jsonschema.Draft7Validator(json.loads(prism("nodes", "--format=schema").stdout))
    for path in [*ROOT.glob("examples/**/*.yaml"), ROOT / "bench/shot.yaml"]:
        validator.validate(json.loads(json.dumps(yaml.safe_load(path.read_text(encoding="utf-8")))))
    assert not validator.is_valid({"prism": 1, "nodes": {"a": {"type": "blur", "in": "b", "raduis": 1}}})


def test_the_embedding_example(tmp_path):
    program = [BUILD / "examples/embed/embed", tmp_path / "glow.##.png"]
    said = subprocess.check_output(program, env=environment(), text=True).splitlines()
    assert (said[0], said[-1]) == ("pixel 128, 90 of frame 7: 4.000 1.000 0.250 1.000", "12 of 12 frames")
    assert len(list(tmp_path.iterdir())) == 12 and 0 < load(tmp_path / "glow.01.png").pixels[80, 128, 0] < 1
