"""A wrong comp is refused with status 2 and one line that gives the place and the cause."""

import pytest

from support.comps import OUT, check, comp, refusal
from support.harness import prism

GRADE = "it: {type: grade, in: plate}"


def blur(keys):
    return f"{{type: blur, in: plate, {keys}}}"


def read(keys):
    return f"{{type: read, {keys}}}"


WRONG_NODES = {
    "{type: blurr, in: plate}": "unknown node type 'blurr'; did you mean 'blur'?",
    "{type: zzzzzz}": "unknown node type 'zzzzzz'; `prism nodes` lists the types",
    "{in: plate}": "'type' is missing",
    "{typ: blur}": "unknown key 'typ'; did you mean 'type'?",
    "blur": "expected a map such as {type: blur, in: plate}, found 'blur'",
    blur("radious: 2"): "unknown key 'radious'; did you mean 'radius'?",
    blur("zzzzzz: 2"): "unknown key 'zzzzzz'; `prism nodes blur` lists the keys",
    "{type: blur}": "the input 'in' is missing",
    "{type: blend, a: plate}": "the input 'b' is missing",
    "{type: blur, in: plat}": "in: there is no node 'plat'; did you mean 'plate'?",
    "{type: blur, in: Plate}": "in: there is no node 'Plate'; did you mean 'plate'?",
    "{type: blur, in: [plate]}": "in: expected the name of a node, found a list of 1",
    blur("mask: nothing"): "mask: there is no node 'nothing'",
    blur("radius: 2px"): "radius: expected a number, found '2px'",
    blur("radius: .nan"): "radius: expected a number, found '.nan'",
    blur("radius: 0x10"): "radius: expected a number, found '0x10'",
    blur("radius: 1e999"): "radius: expected a finite number, found '1e999'",
    blur("radius: '1,5'"): "radius: expected a number with a decimal point, or a list in [ ], found '1,5'",
    blur("mix: frame"): "mix: expected a number, or a formula such as {expr: \"frame * 2\"}, found 'frame'",
    blur("radius: -1"): "radius: -1 is out of range: the least is 0",
    blur("mix: 1.5"): "mix: 1.5 is out of range: the most is 1",
    blur("mix: [1]"): "mix: expected a number, found a list of 1",
    blur("radius: [1, 2, 3]"): "radius: expected one number or two, found a list of 3",
    "{type: grade, in: plate, gain: [1, 2]}": "gain: expected one number, three or four, found a list of 2",
    "{type: grade, in: plate, gain: 1e39}": "gain: 1e+39 is out of range: the most is 3e+38",
    "{type: color_matrix, in: plate, matrix: [[1]]}": (
        "matrix: expected a row of 3 numbers, found a list of 1"
    ),
    "{type: color_matrix, in: plate, matrix: [1, 2, 3]}": "matrix: expected 9 numbers, found 3",
    blur("edge: blak"): "edge: unknown value 'blak'; did you mean 'black'?",
    blur("edge: zzzzzz"): "edge: unknown value 'zzzzzz'; use one of hold, black",
    blur("edge: [hold]"): "edge: expected a name, found a list of 1",
    blur("bypass: maybe"): "bypass: expected true or false, found 'maybe'",
    "{type: read}": "'file' is missing",
    read("file: ''"): "file: expected a file name, found ''",
    read("file: [a]"): "file: expected text (quote it if it has [ or {), found a list of 1",
    read("mip: 0.5"): "mip: expected a whole number, found '0.5'",
    read("channels: [a, b, c, d, e]"): "channels: expected at most 4 items, found 5",
    read("file: '${shot}'"): "file: the variable 'shot' is not declared under vars",
    read("file: '${fram}'"): "file: the variable 'fram' is not declared under vars; did you mean 'frame'?",
    read("file: '${shot'"): "file: '${shot' has no closing }; write $$ for a plain $",
    "{type: write, metadata: 1}": "metadata: expected a map, found '1'",
    "{type: write, layers: [plate]}": "layers: expected a map of nodes, found a list of 1",
    "{type: write, layers: {z: {depth: float}}}": "layers: 'z' needs an 'in'",
    blur("mix: {keys: {}}"): "mix: expected {keys: {FRAME: VALUE, ...}} with at least one key",
    blur("mix: {key: {1: 1}}"): "mix: unknown key 'key'; did you mean 'keys'?",
    blur("mix: {keys: {one: 1}}"): "mix: expected a frame number, found 'one'",
    blur("mix: {keys: {1: 0, 1.0: 1}}"): "mix: frame 1 has two keys",
    blur("mix: {keys: {1: 2}}"): "mix: 2 is out of range: the most is 1",
    blur("mix: {keys: {1: {expr: frame}}}"): "mix: expected a number, found a map",
    blur("mix: {keys: {1: 1}, interpolation: smoth}"): "mix: unknown value 'smoth'; did you mean 'smooth'?",
    blur("mix: {keys: {1: 1}, expr: frame}"): "mix: expected 'keys' or 'expr', found both",
    blur("mix: {expr: [1]}"): "mix: expected an expression in quotes, found a list of 1",
    blur("mix: {expr: fram}"): "mix: column 1 of \"fram\": unknown name 'fram'; did you mean 'frame'?",
}


def test_every_wrong_node_is_named_once_with_its_line(tmp_path):
    nodes = [f"n{index}: {body}" for index, body in enumerate(WRONG_NODES)]
    expected = [f"c.yaml:{5 + at}: node 'n{at}': {cause}" for at, cause in enumerate(WRONG_NODES.values())]
    assert sorted(check(tmp_path, comp(*nodes), status=2)["errors"]) == sorted(expected)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (blur("mix: 0, mix: 1"), "'mix' is repeated; it is first on line 5"),
        (blur("mix: 0, Mix: 1"), "'Mix' is repeated; it is first on line 5"),
        ("{type: blur, in: it}", "in: the nodes form a cycle: it -> it"),
        (blur("mix: {expr: -frame}"), "mix: at frame 1: -1 is out of range: the least is 0"),
        (blur("mix: {expr: 1 / (frame - 1)}"), "mix: at frame 1: the result is not a finite number"),
        (blur("radius:3"), "'radius:3' needs a space after its colon"),
        (blur("mix: {expr: min(frame, 1)}"), "'1)' has no value; where a value has a comma, quote it"),
        (read("file: ${shot}.exr"), "where a value has ${...}, quote it"),
        (read("file: ####.exr"), "a # starts a comment, so where a value has one, quote it"),
        (read("file: a ####.exr"), "would be dropped as a comment; if it is part of the value, quote it"),
        (read("file: @@@@.exr"), "where a value starts with @ or %, quote it"),
        (read("file: *.exr"), "where a value starts with *, & or !, quote it"),
        (read("file: !path a.exr"), "the tag !path means nothing here; if it is text, quote it"),
        (read("file: {{shot}}.exr"), "a key must be text; where a value starts with { or [, quote it"),
        (read(r'file: "C:\shots"'), r"between double quotes a \ is written \\"),
        (read(r'file: "a\0"'), "text cannot hold a zero character"),
        (read('file: "a.exr'), "not valid YAML: found unexpected end of stream"),
        (read("<<: 1"), "expected a map after <<, found '1'"),
        ("&a {type: read, file: *a}", "has the anchor &a; if *a is text, quote it"),
    ],
)
def test_a_slip_in_a_node_is_explained(tmp_path, body, cause):
    message = refusal(tmp_path, comp(f"it: {body}", OUT))
    assert message.startswith("c.yaml:5: node 'it': ") and message.endswith(cause)


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("prism: 2", "expected 'prism: 1', the format version that this Prism reads, found '2'"),
        ("frame: 1", "unknown top-level key 'frame'; did you mean 'frames'?"),
        ("soft: {type: blur}", "unknown top-level key 'soft'; a node belongs under 'nodes', indented"),
        ("frames: 10-1", "frames: the frame range '10-1' runs backwards"),
        ("frames: 1..10", "frames: '1..10' is not a frame range such as 7, 1-10, 1-10x2 or 1-3,7,9-12"),
        ("frames: [1, 10]", "frames: expected a range such as 1001-1100 or 1,5,9, found a list of 2"),
        ("frames: ${frame}", "frames: '${frame}' cannot change from frame to frame here"),
        (
            "fps: 0",
            "fps: expected a rate above 0 and up to 1000, such as 25 or 24000/1001, or source, found '0'",
        ),
        ("precision: double", "precision: unknown value 'double'; use one of auto, half, float"),
        ("output: nothing", "output: there is no node 'nothing'"),
        ("vars: [a]", "expected a map of variables, found a list of 1"),
        ("vars: {frame: 1}", "a variable cannot be named 'frame'"),
        ("vars: {a: }", "the variable 'a' is required; give it with --var, or in an include's vars"),
        ("vars: {a: {env: OCIO}}", "the variable 'a' comes from $OCIO, which is not set; set it, or give"),
        ("vars: {a: {env: A, defualt: b}}", "unknown key 'defualt'; did you mean 'default'?"),
        ("vars: {a: '${a}'}", "the variable 'a' is made of itself"),
        ("vars: {a: [1], b: 'x${a}'}", "the variable 'a' is a list or a map, and cannot be part of a text"),
    ],
)
def test_a_wrong_top_level_key_is_explained(tmp_path, top, cause):
    assert refusal(tmp_path, comp(GRADE, OUT, top=top)).startswith(f"c.yaml:1: {cause}")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "the comp is empty"),
        ("hello", 1, "expected a comp, with keys such as 'prism: 1' and 'nodes:', found 'hello'"),
        ("prism: 1", 1, "the comp has no 'nodes'"),
        ("nodes:", 1, "'nodes' is empty"),
        ("nodes: [a]", 1, "expected nodes as a map from their names, found a list of 1"),
        (comp("plate: {type: constant}"), 5, "'plate' is repeated; it is first on line 4"),
        (comp(top="Size: 1"), 2, "'size' is repeated; it is first on line 1"),
        (comp("a.b: {type: constant}"), 5, "node 'a.b': a node's name cannot hold a '.'"),
        (comp("'': {type: constant}"), 5, "a node's name has 1 to 255 bytes"),
        (comp("a: {type: blur, in: b}", "b: {type: blur, in: a}"), 6, "form a cycle: b -> a -> b"),
        (comp("it:", "  type: blur", "  in: plate", "  mix: 2"), 8, "is out of range: the most is 1"),
        (comp("it:", "  file: ####.exr"), 6, "if it is part of the value, quote it"),
        (comp("it:", "  type: read", "   file: a"), 7, "or, where a value has ': ', quote it"),
        (comp("it: {type: read, file: a", OUT), 6, "for the bracket on line 5"),
        ("nodes:\n\ta: 1", 2, "indent with spaces, not tabs"),
        (comp() + "---\na: 1", 5, "a second document starts here, but a comp is one document"),
        ("nodes:\n  é: 1".encode("latin-1"), 2, "a comp is YAML or JSON text, saved as UTF-8"),
        (f"```yaml\n{comp()}```", 1, "take out the ``` lines, which are Markdown"),
        (comp(top="prism:\xa01"), 1, "there is a no-break space where YAML needs a plain one"),
        ("nodes:\n\xa0\xa0a: {type: constant}", 2, "there is a no-break space where YAML needs a plain one"),
        ('// a shot\n{\n"prism": 1}', 1, "a comment starts with #, not with //"),
        ('{\n"prism": 1, // one\n"nodes": {}}', 2, "a comment starts with #, not with //"),
        ('{"nodes": {\n// to do\n}}', 2, "a comment starts with #, not with //"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else None,
)
def test_a_wrong_file_is_explained(tmp_path, text, line, cause):
    message = refusal(tmp_path, text)
    assert message.startswith(f"c.yaml:{line}: ") and message.endswith(cause)


def test_a_comp_needs_a_write_node(tmp_path):
    assert refusal(tmp_path, comp()) == "c.yaml has no write node"


def test_a_comp_that_cannot_be_read_is_named(tmp_path):
    assert "none.yaml: No such file" in prism("render", tmp_path / "none.yaml", status=2).stderr
    assert str(tmp_path) in prism("render", tmp_path, status=2).stderr


def test_metadata_that_a_generator_lacks_is_not_taken_for_empty(tmp_path):
    text = comp("out: {type: write, in: plate, file: '${meta:reel}.exr'}")
    assert refusal(tmp_path, text, status=1).endswith("node 'out': file: the input has no metadata 'reel'")
