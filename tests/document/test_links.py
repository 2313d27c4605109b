"""Expressions that link to other parameters."""

import numpy as np
import pytest

from document.documents import values_of
from support.comps import OUT, comp, refusal, rendered, save
from support.harness import prism
from support.picture import load

NODES = [
    "a: {type: grade, in: plate, gain: [{keys: {0: 0, 2000: 2000}}, 5, 7], unpremult: true}",
    "b: {type: exposure, in: plate, stops: 3}",
    "a-b's: {type: blur, in: plate, radius: {keys: {1: 0, 2: 4}}, edge: black}",
    "frame: {type: noise, octaves: {expr: frame / 400}}",
    "sky: {type: ramp, stops: [{at: 0, color: 0}, {at: 0.25, color: {expr: b.stops}}]}",
    "pin: {type: corner_pin, in: plate, to: [[0, 0], [9, 1], [8, 7], [0, 6]]}",
    "look: {type: include, file: look.yaml, in: plate, vars: {given: {expr: b.stops * 2}, plain: [8, 9]}}",
]
LOOK = """\
output: b
vars: {given: 0, plain: 0}
nodes:
  in: {type: input}
  b: {type: exposure, in: in, stops: 11}
  inner: {type: exposure, in: in, stops: {expr: b.stops + 1}}
  outer: {type: exposure, in: in, stops: "${given}"}
"""


def linking(expression, *more):
    return comp(*NODES, f'it: {{type: grade, in: plate, offset: {{expr: "{expression}"}}}}', *more, OUT)


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("b.stops", 3),
        ("2 ^ b.STOPS - b.mix", 7),
        ("a.gain[0]", 1010.5),
        ("a.gain[0](frame + 1) + a.gain.1", 1016.5),
        ("a.gain[0](a.gain[0](b.stops) * 2)", 6),
        ("a.gain", [1010.5, 5, 7]),
        ("'a-b''s'.radius + 'a-b''s'.edge + a.unpremult", 6),
        ("frame.octaves + 'frame'.octaves(800) + frame", 3 + 2 + 1010.5),
        ("sky.stops[1].at * sky.stops[1].color[2]", 0.75),
        ("pin.to[2][1]", 7),
        ("look.inner.stops", 12),
        ("look.outer.stops", 6),
        ("look.vars.given + look.vars.plain[1]", 15),
        ("it.gain[1] + it.offset[3]", 1),
    ],
)
def test_a_link_gives_the_number_that_it_names(document, tmp_path, expression, wanted):
    save(tmp_path, LOOK, "look.yaml")
    got = document.facts(save(tmp_path, linking(expression)))["it", "offset"]
    assert [float(it) for it in got.split()] == pytest.approx([*np.broadcast_to(wanted, 3), 0], rel=1e-14)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("skx.stops", "there is no node 'skx'; did you mean 'sky'?"),
        ("b.stosp", "b.stosp: unknown key 'stosp'; did you mean 'stops'?"),
        ("a.gain[4]", "a.gain has no part '4'"),
        ("pin.to", "pin.to has 8 numbers; pick one with an index, such as [0]"),
        ("pin.from[0][0]", "pin.from.0.0 has no value"),
        ("out.file", "out.file is not a number"),
        ("sky.stops[1]", "sky.stops.1 is not a number"),
        ("sky-b.stops", "a node's name with a - goes in quotes, as in 'a-b'.gain"),
        ("b.stops(0 / 0)", "the frame at which b.stops is wanted is not a finite number"),
        ("frame.octaves(-4000)", "frame.octaves: at frame -4000: -10 is out of range: the least is 1"),
        ("it.offset(frame - 1)", "the links form a cycle: it.offset -> it.offset"),
    ],
)
def test_a_wrong_link_is_explained(tmp_path, expression, message):
    save(tmp_path, LOOK, "look.yaml")
    got = refusal(tmp_path, linking(expression))
    assert got.startswith("c.yaml:12: node 'it': offset: ") and got.endswith(message), got


def test_a_cycle_names_each_parameter_on_it(tmp_path):
    nodes = [
        "it: {type: grade, in: plate, gain: {expr: b.stops}}",
        "b: {type: exposure, in: plate, stops: {expr: 'c.radius[1]'}}",
        "c: {type: blur, in: plate, radius: [1, {expr: 'it.gain[2](3)'}]}",
    ]
    assert refusal(tmp_path, comp(*nodes, OUT)).endswith(
        "cycle: c.radius.1 -> it.gain.2 -> b.stops -> c.radius.1"
    )


@pytest.mark.parametrize(("count", "expression"), [(300, "n{0}.stops"), (60, "n{0}.stops - n{0}.stops")])
def test_endless_links_are_refused(tmp_path, count, expression):
    nodes = [
        f"n{i}: {{type: exposure, in: plate, stops: {{expr: {expression.format(i + 1)}}}}}"
        for i in range(count)
    ]
    last = f"n{count}: {{type: exposure, in: plate}}"
    assert "more links than the limit" in refusal(tmp_path, comp(*nodes, last, OUT.replace("it,", "n0,")))


def test_a_linked_transform_has_motion_blur_and_changes_with_the_frame(tmp_path):
    keys = "{keys: {1: [0, 0], 3: [16, 4]}}"
    nodes = [
        "dot: {type: shape, box: [2, 2, 6, 6], size: [32, 12]}",
        f"lead: {{type: transform, in: dot, translate: {keys}}}",
        "relay: {type: transform, in: dot, translate: {expr: lead.translate}}",
        "it: {type: transform, in: dot, motion_blur: true, translate: MOVE}",
    ]
    for name, move in [("keyed", keys), ("linked", "{expr: relay.translate}")]:
        save(tmp_path, comp(*nodes, OUT.replace("out.exr", f"{name}.#.exr")).replace("MOVE", move))
        prism("render", "c.yaml", "--backend=cpu", "--frames=1-3", cwd=tmp_path)
    for frame in (1, 2, 3):
        keyed, linked = (load(tmp_path / f"{name}.{frame}.exr") for name in ("keyed", "linked"))
        assert np.array_equal(keyed.pixels, linked.pixels) and keyed.origin == linked.origin
    alpha = load(tmp_path / "linked.2.exr").pixels[..., 3]
    assert np.count_nonzero(alpha.max(axis=0) > 0.01) >= 7  # four pixels wide, and it moves by four


def test_a_kernels_uniforms_link_and_are_linked_to(tmp_path):
    code = "uniform float gain; float4 kernel(float2 at) { return in1.pixel(at) * gain; }"
    nodes = [
        "b: {type: exposure, in: plate, stops: 2}",
        f"k: {{type: kernel, in: plate, code: '{code}', params: {{gain: {{expr: b.stops}}}}}}",
        "it: {type: grade, in: k, gain: {expr: k.params.gain + 1}}",
    ]
    assert rendered(tmp_path, comp(*nodes, OUT)) == [1.5, 3, 0.75, 2]


def test_an_override_reaches_what_links_to_it(tmp_path):
    text = comp(
        "b: {type: exposure, in: plate}", "it: {type: exposure, in: plate, stops: {expr: b.stops}}", OUT
    )
    assert rendered(tmp_path, text, "--set=b.stops=2") == [1, 2, 0.5, 1]


@pytest.mark.parametrize(("name", "typed"), [("c", "c"), ("2 $'s", "'2 $$''s'"), ("1e5", "'1e5'")])
def test_a_rename_follows_the_links(document, tmp_path, name, typed):
    save(tmp_path, LOOK, "look.yaml")
    expression = "{0}.stops+look.b.stops * 'a-b''s'.radius({0}.stops) - 1.5e1*{0}.mix"
    document.open(save(tmp_path, linking(expression.format("b"))))
    before = document.facts()
    document.rename("b", name)
    assert values_of(document.text())["nodes"]["it"]["offset"] == {"expr": expression.format(typed)}
    after = document.facts()
    assert [after[key] for key in [("it", "offset"), ("look.outer", "stops")]] == ["32 32 32 0", "6 6 6 0"]
    assert len(after) == len(before)
    document.remove(name)
    problems = {node: text for (node, key), text in document.facts().items() if key == "problem"}
    assert set(problems) == {"sky", "it", "look.outer"} and "there is no node" in problems["it"]
