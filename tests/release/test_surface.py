"""Every node type, key, flag and Python name of a release is still there. Additions pass."""

import re
import subprocess

import pytest

from release import surface
from release.frozen import each_release, recorded
from support.harness import BUILD


def assert_still_accepted(old, new, where):
    """A port or a parameter may become optional, and may accept more. All else about it stays."""
    for key, value in old.items():
        if key == "required":
            holds = value or not new[key]
        elif key == "choices":
            holds = set(value) <= set(new[key])
        elif key in ("range", "count"):
            holds = float(new[key][0]) <= float(value[0]) and float(new[key][1]) >= float(value[1])
        else:
            holds = new[key] == value
        assert holds, f"{where}: its {key} was {value!r}, and is {new[key]!r}"


@each_release
def test_every_node_type_keeps_its_number_and_its_ports_and_parameters_at_their_indices(release):
    today = surface.tables()
    for name, old in recorded(release, "tables").items():
        assert today[name]["number"] == old["number"], name
        for kind in ("ports", "params"):
            assert len(today[name][kind]) >= len(old[kind]), f"{name} has lost {kind}"
            for index, (was, now) in enumerate(zip(old[kind], today[name][kind], strict=False)):
                assert_still_accepted(was, now, f"{name}.{was['name']}, at index {index} of the {kind}")
            for added in today[name][kind][len(old[kind]) :]:
                assert not added["required"], f"old comps do not give {name}.{added['name']}"


@each_release
def test_every_top_level_key_stays(release):
    assert set(recorded(release, "top_level_keys")) - set(surface.top_level_keys()) == set()


@each_release
def test_every_command_keeps_its_flags_and_their_choices(release):
    today = surface.commands()
    for command, flags in recorded(release, "commands").items():
        assert flags.keys() <= today[command].keys(), command
        for flag, old in flags.items():
            new = today[command][flag]
            assert_still_accepted(old, new, f"{command} {flag}")
            assert not old["choices"] or new["choices"][0] == old["choices"][0], f"the default of {flag}"


@each_release
def test_every_json_key_stays_with_its_type(release, backend, tmp_path):
    today = surface.json_keys(tmp_path, release / "comps/in", backend)
    for document, keys in recorded(release, "json_keys")[backend].items():
        assert set(keys) - set(today[document]) == set(), document


@pytest.fixture
def loadable_library():
    needs = subprocess.check_output(["nm", "-D", "--undefined-only", BUILD / "libprism.so"], text=True)
    if re.search(r" __(a|t|ub)san_", needs):
        pytest.skip("Python cannot load a library that was built with a sanitizer")


def assert_takes_the_same_calls(old, new, where):
    """Each parameter is [name, kind, default]."""
    for index, (name, kind, default) in enumerate(old):
        if kind.startswith("VAR_"):
            assert kind in [it[1] for it in new], f"{where}: *{name} is gone"
            continue
        candidates = new if kind == "KEYWORD_ONLY" else new[index : index + 1]
        same = [it for it in candidates if it[0] == name and it[1] in (kind, "POSITIONAL_OR_KEYWORD")]
        assert same, f"{where}: {name} is gone, or has moved"
        assert default in (None, same[0][2]), f"{where}: the default of {name}"
    for name, kind, default in new:
        if name not in [it[0] for it in old]:
            assert default or kind.startswith("VAR_"), f"{where}: old calls do not give {name}"


@each_release
def test_every_python_name_and_signature_stays(release, loadable_library):
    today = surface.python_names()
    for name, parameters in recorded(release, "python").items():
        assert name in today
        if parameters is not None:
            assert_takes_the_same_calls(parameters, today[name], name)


@each_release
def test_a_python_script_of_the_release_runs(release, loadable_library, tmp_path):
    assert surface.run_python(release / "programs/script.py", tmp_path) == "ok\n"
