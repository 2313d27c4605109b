"""One comp as a node of another."""

import pytest

from support.comps import OUT, check, comp, refusal, rendered, save
from support.picture import flat

LOOK = """\
    vars: {gain: 2}
    output: lifted
    nodes:
      in: {type: input}
      extra: {type: input, optional: true}
      gained: {type: grade, in: in, gain: "${gain}"}
      lifted: {type: blend, a: extra, b: gained, mode: add, alpha: b}
      preview: {type: write, in: lifted, file: preview.exr}
    """


def using(keys):
    return comp(f"it: {{type: include, file: looks/look.yaml, {keys}}}", OUT, top="vars: {gain: 8}")


@pytest.fixture
def folder(tmp_path):
    save(tmp_path, LOOK, "looks/look.yaml")
    return tmp_path


@pytest.mark.parametrize(
    ("keys", "sets", "expected"),
    [
        ("in: plate", [], [0.5, 1, 0.25, 1]),  # its own variable, not the caller's
        ("in: plate, extra: plate", [], [0.75, 1.5, 0.375, 1]),
        ("in: plate, vars: {gain: [4, 2, '${gain}']}", [], [1, 1, 1, 1]),
        ("in: plate, bypass: true", [], [0.25, 0.5, 0.125, 1]),
        ("in: plate", ["--set=it.vars.gain=4"], [1, 2, 0.5, 1]),
        ("in: plate", ["--set=it.gained.offset=1"], [1.5, 2, 1.25, 1]),
    ],
)
def test_an_include_takes_inputs_variables_and_overrides(folder, keys, sets, expected):
    assert rendered(folder, using(keys), *sets) == expected
    assert not (folder / "looks/preview.exr").exists()


def test_two_uses_of_one_file_are_apart(folder):
    first = "first: {type: include, file: looks/look.yaml, in: plate}"
    text = comp(first, "it: {type: include, file: looks/look.yaml, in: first}", OUT)
    assert rendered(folder, text, "--set=first.gained.gain=4") == [2, 4, 1, 1]


def test_paths_start_at_the_file_that_states_them(folder):
    flat([1, 2, 3, 1], (0, 0, 2, 2)).save(folder / "looks/own.exr")
    flat([8, 8, 8, 1], (0, 0, 2, 2)).save(folder / "given.exr")
    wrapper = """\
        vars: {file: }
        output: look
        nodes:
          own: {type: read, file: own.exr}
          given: {type: read, file: "${file}"}
          look: {type: include, file: look.yaml, in: own, extra: given}
        """
    save(folder, wrapper, "looks/wrapper.yaml")
    text = comp("it: {type: include, file: looks/wrapper.yaml, vars: {file: given.exr}}", OUT)
    assert rendered(folder, text, "--set=it.look.gained.gain=3") == [11, 14, 17, 1]
    reads = ["c.yaml", "given.exr", "looks/look.yaml", "looks/own.exr", "looks/wrapper.yaml"]
    assert check(folder, text)["reads"] == reads


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("extra: plate", "the input 'in' is missing"),
        ("in: plate, extar: plate", "looks/look.yaml has no input 'extar'; did you mean 'extra'?"),
        (
            "in: plate, vars: {gian: 1}",
            "the variable 'gian' is not declared under vars; did you mean 'gain'?",
        ),
        ("in: it", "the nodes form a cycle: it.in -> it.gained -> it.lifted -> it -> it.in"),
    ],
)
def test_a_wrong_use_is_blamed_on_the_include(folder, keys, cause):
    message = refusal(folder, using(keys))
    assert message.startswith("c.yaml:5: node 'it': ") and message.endswith(cause)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("in: in,", "in: plate,", "looks/look.yaml:6: node 'it.gained': in: there is no node 'plate'"),
        ("output: lifted", "", "c.yaml:5: node 'it': looks/look.yaml needs a top-level 'output: NODE'"),
        ("{gain: 2}", "{gain: }", "looks/look.yaml:1: node 'it': the variable 'gain' is required"),
    ],
)
def test_a_wrong_included_file_is_named(tmp_path, old, new, expected):
    save(tmp_path, LOOK.replace(old, new), "looks/look.yaml")
    assert refusal(tmp_path, using("in: plate")).startswith(expected)


def test_a_missing_file_is_blamed_on_the_include(tmp_path):
    message = refusal(tmp_path, using("in: plate"))
    assert message == "c.yaml:5: node 'it': cannot read looks/look.yaml: No such file or directory"


def test_a_comp_cannot_include_itself(tmp_path):
    message = refusal(tmp_path, comp("it: {type: include, file: c.yaml}", OUT))
    assert message == "c.yaml:5: node 'it': c.yaml includes itself: c.yaml -> c.yaml"


def test_a_loop_is_found_through_other_files_and_names(tmp_path):
    save(tmp_path, "output: back\nnodes:\n  back: {type: include, file: ../c.yaml}", "looks/look.yaml")
    assert refusal(tmp_path, using("in: plate")) == (
        "looks/look.yaml:3: node 'it.back': c.yaml includes itself: "
        "c.yaml -> looks/look.yaml -> looks/../c.yaml"
    )
