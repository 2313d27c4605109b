"""The check that use runs one way finds each kind of circle, in small trees that are built here."""

import importlib.util
import json
import subprocess

import pytest

from support.harness import ROOT

SPEC = importlib.util.spec_from_file_location("one_way", ROOT / "tools" / "one_way.py")
one_way = importlib.util.module_from_spec(SPEC)
SPEC.loader.exec_module(one_way)


def calling(own, *others):
    """A source that defines one function, and calls others that no header declares."""
    declared, called = "".join(f"void {it}(void);" for it in others), "".join(f"{it}();" for it in others)
    return f"{declared}\nvoid {own}(void) {{ {called} }}\n"


def faults(folder, files):
    commands = []
    for name, text in files.items():
        (folder / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "src" / name).write_text(f"#pragma once\n{text}\n" if name.endswith(".h") else f"{text}\n")
    for index, source in enumerate((folder / "src").rglob("*.c")):
        command = ["cc", "-o", f"{index}.o", "-c", str(source)]
        subprocess.run(command, cwd=folder, check=True)
        commands.append({"directory": str(folder), "file": str(source), "command": " ".join(command)})
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    return "\n".join(one_way.faults(folder / "src", folder))


def test_a_tree_without_circles_passes(tmp_path):
    files = {"x/a.c": '#include "a.h"\n' + calling("a", "b", "c"), "x/a.h": '#include "../y/c.h"'}
    files |= {"x/b.c": calling("b", "c"), "y/c.c": calling("c"), "y/c.h": ""}
    assert faults(tmp_path, files) == ""


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            {"x/a.c": '#include "b.h"', "x/a.h": "", "x/b.h": '#include "a.h"'},
            'in src/x:\n  a.c uses b.h: #include "b.h"\n  b.h uses a.h: #include "a.h"',
        ),
        (
            {"x/a.c": calling("a", "b"), "x/b.c": calling("b", "c"), "x/c.c": calling("c", "a")},
            "in src/x:\n  a.c uses b.c: b\n  b.c uses c.c: c\n  c.c uses a.c: a",
        ),
        (
            {"x/a.c": calling("a", "b"), "y/b.c": calling("b"), "y/c.h": '#include "../x/d.h"', "x/d.h": ""},
            'in src:\n  x/a.c uses y/b.c: b\n  y/c.h uses x/d.h: #include "../x/d.h"',
        ),
    ],
    ids=["includes", "calls", "folders"],
)
def test_a_circle_is_named_with_its_uses(tmp_path, files, said):
    assert faults(tmp_path, files) == f"Use runs in a circle {said}"
