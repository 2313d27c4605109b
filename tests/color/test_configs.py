"""What a studio's config holds besides spaces: file rules, variables, inactive views and named transforms."""

import json
import subprocess

import numpy as np
import pytest

from color.standards import GREY, refusal, run, save_codes
from files import exr
from support.harness import environment, linked, node, prism, render, render_all, write_comp
from support.picture import flat, load

CONFIG = """ocio_profile_version: 2
ENVIRONMENT
search_path: .
roles: {default: linear, scene_linear: linear}
file_rules:
  - !<Rule> {name: Scans, colorspace: cubed, pattern: "*", extension: dpx}
  - !<Rule> {name: Plates, colorspace: cubed, pattern: "*/plates/*", extension: "*"}
  - !<Rule> {name: Curves, colorspace: square, pattern: "*", extension: tif}
  - !<Rule> {name: Default, colorspace: cubed}
displays:
  monitor:
    - !<View> {name: plain, colorspace: linear}
    - !<View> {name: shot, colorspace: linear, looks: grade}
  projector:
    - !<View> {name: root, colorspace: cubed}
active_displays: [monitor]
active_views: [plain]
looks:
  - !<Look> {name: grade, process_space: linear, transform: !<FileTransform> {src: $SHOT.cc}}
colorspaces:
  - !<ColorSpace> {name: linear, aliases: [lin_rec709]}
  - !<ColorSpace> {name: cubed, to_scene_reference: !<ExponentTransform> {value: [3, 3, 3, 1]}}
named_transforms:
  - !<NamedTransform> {name: square, aliases: [sq], transform: !<ExponentTransform> {value: [2, 2, 2, 1]}}
  - !<NamedTransform> {name: root, inverse_transform: !<ExponentTransform> {value: [2, 2, 2, 1]}}
"""
GRADE = """<ColorCorrection id="it"><SOPNode>
<Slope>{0} {0} {0}</Slope><Offset>0 0 0</Offset><Power>1 1 1</Power></SOPNode></ColorCorrection>"""
HALFWAY = flat((0.5, 0.5, 0.5, 1), (0, 0, 2, 2))
SRGB_HALFWAY = 0.21404


def save_config(folder, declared="environment: {SHOT: a}"):
    (folder / "a.cc").write_text(GRADE.format(2))
    (folder / "b.cc").write_text(GRADE.format(3))
    (folder / "plates").mkdir()
    (folder / "show.ocio").write_text(CONFIG.replace("ENVIRONMENT", declared))
    return {"OCIO": folder / "show.ocio"}


def save_halfway(path):
    return save_codes(path, np.full((2, 2, 4), [32768, 32768, 32768, 65535], np.uint16))


def reds(folder, results, env):
    return [it.pixels[0, 0, 0] for it in render_all(folder, results, "cpu", env=env)]


def test_file_rules_yield_to_colorspace_and_to_tags(tmp_path):
    env = save_config(tmp_path)
    tagged = flat((0.5, 0.5, 0.5, 1), (0, 0, 2, 2), metadata={"colorInteropID": "lin_rec709_scene"})
    run(tmp_path, [node("write", HALFWAY, file="plates/tagged.png", depth=16)])
    depth = exr.save(tmp_path / "plates/depth.exr", exr.Part({"Z": np.full((2, 2), 0.5, np.float32)}))
    cases = {
        "scan": ({"file": save_halfway(tmp_path / "scan.dpx")}, 0.125, "file rule 'Scans'"),
        "stated": ({"file": "scan.dpx", "colorspace": "linear"}, 0.5, "set by colorspace"),
        "plate": ({"file": HALFWAY.save(tmp_path / "plates/a.exr")}, 0.125, "file rule 'Plates'"),
        "picked": ({"file": "plates/a.exr", "channels": ["R", "G", "B"]}, 0.125, "file rule 'Plates'"),
        "beside": ({"file": "plates/../" + HALFWAY.save(tmp_path / "a.exr").name}, 0.5, "default for floats"),
        "tagged_float": ({"file": tagged.save(tmp_path / "plates/b.exr")}, 0.5, "tag is only checked"),
        "tagged_integer": ({"file": "plates/tagged.png"}, 0.5, "the file's tag"),
        "depth": ({"file": depth}, 0.5, "holds data"),
        "curve": ({"file": save_halfway(tmp_path / "a.tif")}, 0.25, "file rule 'Curves'"),
        "other": ({"file": save_halfway(tmp_path / "a.tiff")}, SRGB_HALFWAY, "default for integers"),
    }
    reads = {name: node("read", **keys) for name, (keys, _, _) in cases.items()}
    got = reds(tmp_path, list(reads.values()), env)
    assert dict(zip(cases, got, strict=True)) == pytest.approx(
        {name: it[1] for name, it in cases.items()}, abs=1e-4
    )

    writes = {f"out_{name}": node("write", it, file=f"{name}.out.exr") for name, it in reads.items()}
    comp = write_comp(tmp_path, reads | writes)
    said = {
        it["node"]: it for it in json.loads(prism("check", comp, "--json", env=env).stdout)["colorspaces"]
    }
    assert [name for name, (_, _, reason) in cases.items() if reason not in said[name]["reason"]] == []
    assert "scan: cubed, set by the config's file rule 'Scans'" in prism("check", comp, env=env).stdout


def test_a_rule_sees_the_whole_path_and_never_changes_a_write(tmp_path):
    env = save_config(tmp_path)
    HALFWAY.save(tmp_path / "plates/in.exr")
    exr.convert("in.exr", "out.exr", "exposure", "write:depth=float", cwd=tmp_path / "plates", env=env)
    assert load(tmp_path / "plates/out.exr").pixels[0, 0, 0] == pytest.approx(0.125, abs=1e-4)


def test_convert_follows_a_rule_only_into_another_format(tmp_path):
    env = save_config(tmp_path)
    for name in ("same.dpx", "other.png"):
        exr.convert(save_halfway(tmp_path / "in.dpx"), tmp_path / name, env=env)
    assert load(tmp_path / "same.dpx").pixels[0, 0, 0] == pytest.approx(0.5, abs=1e-4)
    assert load(tmp_path / "other.png").pixels[0, 0, 0] == pytest.approx(0.38857, abs=1e-4)  # 0.125 in sRGB


def test_inactive_views_and_named_transforms_work_when_named(tmp_path):
    def converted(**keys):
        return node("colorspace", HALFWAY, **keys)

    cases = [
        (node("display", HALFWAY), 0.5),
        (node("display", HALFWAY, view="shot"), 1),
        (node("display", HALFWAY, display="projector"), 0.5 ** (1 / 3)),
        (node("display", HALFWAY, **{"from": "square"}), 0.25),
        (converted(**{"from": "SQ"}), 0.25),
        (converted(to="square"), 0.5**0.5),
        (converted(**{"from": "root"}), 0.5**0.5),
        (converted(to="root"), 0.25),
        (converted(**{"from": "square", "to": "root"}), 0.0625),
    ]
    env = save_config(tmp_path)
    assert reds(tmp_path, [it for it, _ in cases], env) == pytest.approx([it for _, it in cases], abs=1e-4)
    assert "did you mean 'square'" in refusal(tmp_path, converted(to="sqare"), env=env)


@pytest.mark.parametrize(
    ("declared", "given", "gain"),
    [
        ("environment: {SHOT: a}", {"SHOT": "b"}, 3),
        ("environment: {SHOT: a}", {}, 2),
        ("", {"SHOT": "b"}, 3),
        ("", {"SHOT": "$TAKE", "TAKE": "b"}, 3),
    ],
)
def test_a_job_freezes_the_variables_of_the_config(tmp_path, declared, given, gain):
    env = save_config(tmp_path, declared) | given | {"OCIO_ACTIVE_VIEWS": "shot", "TOKEN": "secret"}
    comp = write_comp(tmp_path, {"out": node("write", node("display", GREY), file="out.exr")})
    script = prism("submit", comp, "--to=slurm", "--dry-run", "--backend=cpu", env=env).stdout
    assert "secret" not in script
    elsewhere = environment(SLURM_ARRAY_TASK_ID=0, SHOT="c", OCIO_ACTIVE_VIEWS="plain")
    subprocess.run(["bash", "-c", script], env=elsewhere, check=True)
    assert load(tmp_path / "out.exr").pixels[0, 0, 0] == pytest.approx(0.18 * gain)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CONFIG.replace("version: 2", "version: 2.99"), ["version 2.99", "OpenColorIO {}.{}"]),
        (CONFIG.replace("version: 2", "version: 3"), ["version 3", "OpenColorIO {}.{}"]),
        (CONFIG.replace("[monitor]", "[monitor"), ["line 17"]),
        (None, ["No such file"]),
        ("ocio://studio-config-v9", ["studio-config-v9", "OpenColorIO {}.{}"]),
    ],
    ids=["minor", "major", "damaged", "missing", "not built in"],
)
def test_a_config_that_cannot_be_read_fails_only_the_comps_that_need_it(tmp_path, text, words):
    env = {"OCIO": text if str(text).startswith("ocio://") else tmp_path / "show.ocio"}
    if text:
        (tmp_path / "show.ocio").write_text(text.replace("ENVIRONMENT", ""))
    words = ["$OCIO", str(env["OCIO"]), *(it.format(*linked("OpenColorIO")) for it in words)]
    for needing in (node("display", GREY), node("colorspace", GREY, to="cubed")):
        error = refusal(tmp_path, needing, 1, env=env).splitlines()[-1]
        assert "warning" not in error and [it for it in words if it not in error] == []

    built_in = node("colorspace", HALFWAY, **{"from": "srgb", "to": "lin_rec709"})
    warning = run(tmp_path, [node("write", node("blur", built_in, radius=1), file="out.exr")], env=env)
    assert warning.count("\n") == 1 and [it for it in words if it not in warning] == []
    assert load(tmp_path / "out.exr").pixels[1, 1, 0] == pytest.approx(SRGB_HALFWAY, abs=1e-4)


def test_an_interop_id_is_treated_as_chromaticities_are(tmp_path):
    plate = flat((0.5, 0.25, 0.125, 1), (0, 0, 2, 2), metadata={"colorInteropID": "lin_ap1_scene"})
    write = [node("write", plate, file="out.exr")]
    assert "say acescg" in run(tmp_path, write)
    assert "colorInteropID" not in load(tmp_path / "out.exr").metadata
    assert not run(tmp_path, write, working_space="acescg")
    assert load(tmp_path / "out.exr").metadata["colorInteropID"] == "lin_ap1_scene"

    file = plate.save(tmp_path / "plate.exr")
    assert json.loads(prism("info", file, "--json").stdout)["parts"][0]["colorspace"] == "acescg"
    for name in ("acescg", "lin_ap1_scene"):
        got = render(tmp_path, node("read", file=file, colorspace=name), "cpu")
        assert got.pixels[0, 0] == pytest.approx([0.687, 0.219, 0.100, 1], abs=5e-4)
    exr.convert(file, tmp_path / "ap0.exr", "read:colorspace=acescg", "write:colorspace=aces2065-1")
    assert load(tmp_path / "ap0.exr").metadata["colorInteropID"] == "lin_ap0_scene"


@pytest.mark.parametrize(("said", "kept"), [("lin_rec709_scene", True), ("data", False), ("unknown", False)])
def test_ids_that_call_for_no_warning(tmp_path, said, kept):
    plate = flat((0.5, 0.25, 0.125, 1), (0, 0, 2, 2), metadata={"colorInteropID": said})
    assert not run(tmp_path, [node("write", plate, file="out.exr")])
    assert load(tmp_path / "out.exr").metadata.get("colorInteropID") == (said if kept else None)
