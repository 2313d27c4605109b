"""The comps of a release give the files that the release itself wrote, on every back end."""

import json
import subprocess
import tarfile

import numpy as np
import OpenImageIO as oiio
import pytest

from release import renders
from release.frozen import RELEASES
from support.harness import FLOAT, HALF, prism

# For these comps, by name; FLOAT for the others. OpenColorIO's is that of tests/color/test_ocio.py.
TOLERANCES = {"half": HALF, "ocio": (2e-4, 2e-4)}

# Results that a release got wrong, and that are no longer compared. It maps "VERSION/COMP/FILE" to the
# name of the test that holds the right value.
CORRECTED = {"1.0/formats/default.ktx2": "test_light_without_alpha_survives_a_float_texture"}


def parts_of(path):
    """(spec, pixels) of each part, as stored."""
    config = oiio.ImageSpec()
    config["oiio:UnassociatedAlpha"] = 1
    file, parts = oiio.ImageInput.open(str(path), config), []
    assert file, oiio.geterror()
    while file.seek_subimage(len(parts), 0):
        spec = oiio.ImageSpec(file.spec())
        kinds = ["uint" if spec.channelformat(i) == "uint" else "float" for i in range(spec.nchannels)]
        planes = [file.read_image(len(parts), 0, i, i + 1, kind) for i, kind in enumerate(kinds)]
        parts.append((spec, planes))
    return parts


def layout(spec):
    return {
        "data window": (spec.x, spec.y, spec.width, spec.height),
        "display window": (spec.full_x, spec.full_y, spec.full_width, spec.full_height),
        "channels": [(name, str(spec.channelformat(i))) for i, name in enumerate(spec.channelnames)],
        "bits": spec.getattribute("oiio:BitsPerSample"),
        "compression": spec.getattribute("compression"),
    }


def attributes(spec):
    """Those named oiio:... are the reader's own conclusions."""
    return {it.name: (str(it.type), it.value) for it in spec.extra_attribs if not it.name.startswith("oiio:")}


def tolerance_of(spec, channel, tolerance):
    """A value that is rounded for the file may land on either neighbour."""
    kind = str(spec.channelformat(channel))
    if kind in ("uint8", "uint16"):
        code = 1 / (2 ** spec.get_int_attribute("oiio:BitsPerSample", int(kind[4:])) - 1)
        return (max(tolerance[0], 1.01 * code), tolerance[1])
    return {"uint": (0, 0), "half": HALF, "float": tolerance}[kind]


def assert_same_image(got, expected, tolerance):
    """Later releases may add attributes. Only EXR has a fixed set of them to compare."""
    ours, theirs = parts_of(got), parts_of(expected)
    assert [layout(spec) for spec, _ in ours] == [layout(spec) for spec, _ in theirs]
    for (spec, planes), (old_spec, old_planes) in zip(ours, theirs, strict=True):
        if expected.suffix == ".exr":
            old = attributes(old_spec)
            assert {name: attributes(spec).get(name) for name in old} == old
        for channel, name in enumerate(spec.channelnames):
            absolute, relative = tolerance_of(spec, channel, tolerance)
            np.testing.assert_allclose(planes[channel], old_planes[channel], relative, absolute, err_msg=name)


def assert_same_movie(got, expected):
    """The pictures are flat grey, which every version of an encoder keeps to within a code."""

    def streams(path):
        keys = "codec_name,profile,width,height,pix_fmt,r_frame_rate,color_space,color_transfer"
        probe = ["ffprobe", "-v", "error", "-of", "json", "-show_entries"]
        listed = subprocess.check_output([*probe, f"stream={keys}:stream_tags=timecode", path])
        return json.loads(listed)["streams"]

    def codes(path):
        decode = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
        return np.frombuffer(subprocess.check_output(decode), np.uint8).astype(int)

    assert streams(got) == streams(expected)
    np.testing.assert_allclose(codes(got), codes(expected), rtol=0, atol=1)


def assert_same_tags(got, expected):
    """What the files say of their colour and alpha. A later release may say more."""
    ours, theirs = (json.loads(prism("info", "--json", it).stdout)["parts"][0] for it in (got, expected))
    for key in ("colorspace", "alpha"):
        assert theirs[key] in (None, ours[key]), key


def assert_same_file(got, expected, tolerance):
    if expected.suffix == ".mov":
        assert_same_movie(got, expected)
        return
    if expected.suffix != ".exr":
        assert_same_tags(got, expected)
    if expected.suffix == ".ktx2":  # OpenImageIO does not read it, so Prism turns both into EXR
        for path in (got, expected):
            keys = ["read:colorspace=raw", "write:depth=float"]
            prism("convert", path, path.with_suffix(".exr"), *keys, "--backend=cpu")
        got, expected, tolerance = got.with_suffix(".exr"), expected.with_suffix(".exr"), HALF
    assert_same_image(got, expected, tolerance)


@pytest.mark.parametrize(
    "comp",
    [comp for release in RELEASES for comp in renders.comps_of(release)],
    ids=lambda it: f"{it.parents[1].name}-{it.stem}",
)
def test_a_comp_gives_the_files_that_its_release_wrote(comp, backend, tmp_path):
    outputs, differences = renders.render(comp, tmp_path, backend), []
    with tarfile.open(comp.parents[1] / "results" / f"{comp.stem}.tar.xz") as archive:
        expected = {it.name: archive.extractfile(it).read() for it in archive}
    assert sorted(it.name for it in outputs.iterdir()) == sorted(expected)
    for name, contents in expected.items():
        if f"{comp.parents[1].name}/{comp.stem}/{name}" in CORRECTED:
            continue
        (tmp_path / name).write_bytes(contents)
        try:
            assert_same_file(outputs / name, tmp_path / name, TOLERANCES.get(comp.stem, FLOAT))
        except AssertionError as difference:
            differences.append(f"{name}: {difference}")
    assert not differences, "\n".join(differences)
