"""Asks a build what it offers by name: node types, commands, JSON keys and the Python package.

pin.py records these answers for a release, and test_surface.py compares them with today's.
"""

import json
import re
import subprocess
import sys

from release.frozen import HERE
from support.harness import BUILD, ROOT, environment, node, prism, write_comp


def _param(name, kind, required, default, low, high, row, min_count, max_count, *choices):
    """The range stays text, as JSON has no infinity."""
    return {
        "name": name,
        "type": int(kind),
        "required": required == "1",
        "default": default,
        "range": [low, high],
        "row": int(row),
        "count": [min_count, "inf" if max_count == "0" else max_count],
        "choices": list(choices),
    }


def tables():
    """Each node type, with its ports and parameters in the order of the C API's indices."""
    listing = subprocess.check_output([BUILD / "tests/release/print_tables"], env=environment(), text=True)
    types = {}
    for what, name, *rest in (line.split("\t") for line in listing.splitlines()):
        if what == "type":
            last = types[name] = {"number": int(rest[0]), "ports": [], "params": []}
        elif what == "port":
            last["ports"].append({"name": name, "kind": int(rest[0]), "required": rest[1] == "1"})
        else:
            last["params"].append(_param(name, *rest))
    return types


def commands():
    """Each command's flags, from --help. A flag's choices start with its default."""
    result = {}
    for command in re.findall(r"^  ([a-z][\w-]*)", prism("--help").stdout, re.MULTILINE):
        flags = result[command] = {}
        for text in re.split(r"^  (?:-\w, )?(?=--)", prism(command, "--help").stdout, flags=re.MULTILINE)[1:]:
            name, value = re.match(r"(--[\w-]+)( \S)?", text).groups()
            listed = re.search(r"([\w-]+) \(default\)((?:,\s+[\w-]+)*)", text)
            choices = re.findall(r"[\w-]+", listed[1] + listed[2]) if listed else []
            flags[name] = {"takes_value": value is not None, "choices": choices}
    return result


def _key_paths(value, path=""):
    """Such as ".frames[].seconds: number". A null has no type, and the keys of metadata vary by file."""
    if path.endswith(".metadata"):
        return {path}
    if isinstance(value, dict):
        return {path} | {it for key, item in value.items() for it in _key_paths(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {path} | {it for item in value for it in _key_paths(item, f"{path}[]")}
    kind = {type(None): None, bool: "bool", str: "text"}.get(type(value), "number")
    return {path, f"{path}: {kind}"} if kind else {path}


def json_keys(folder, inputs, backend):
    """The keys of every kind of JSON that the program writes. `inputs` is a release's folder of pictures."""

    def printed(*arguments, status=0):
        return json.loads(prism(*arguments, status=status, cwd=folder).stdout)

    def written(option, *arguments, status=0):
        prism("render", comp, "--backend", backend, option, "it.json", *arguments, status=status, cwd=folder)
        return json.loads((folder / "it.json").read_text(encoding="utf-8"))

    picture = node("blur", node("read", file=inputs / "moving.#.exr"), radius=1)
    comp = write_comp(folder, {"out": node("write", picture, file="out.#.exr")}, frames=1)
    documents = {
        "report": written("--report"),
        "report of a failed frame": written("--report", "--frames=99", status=1),
        "report of a wrong comp": written("--report", "--set=out.nonsense=1", status=2),
        "trace": written("--trace"),
        "plan": printed("plan", comp, "--format=json", "--backend", backend),
        "check": printed("check", comp, "--json"),
        "check of a wrong comp": printed("check", comp, "--json", "--set=out.nonsense=1", status=2),
        "info of a sequence": printed("info", "--json", inputs / "moving.#.exr"),
        "info of parts": printed("info", "--json", inputs / "parts.exr"),
        "info of a PNG": printed("info", "--json", inputs / "rgba8.png"),
        "openjd": printed("submit", comp, "--to=openjd"),
    }
    return {name: sorted(_key_paths(it) - {""}) for name, it in documents.items()}


def top_level_keys():
    """Those of the schema, which has more than the C API's table: `nodes`, `vars` and so on."""
    return sorted(json.loads(prism("nodes", "--format=schema").stdout)["properties"])


def run_python(script, *arguments):
    """Runs a script over today's package and library, and gives what it prints."""
    library = BUILD / "libprism.so"
    # Loaded first, the library gets its own libstdc++. NumPy would bring in the host's, which may be older.
    variables = environment(PRISM_LIBRARY=library, LD_PRELOAD=library, PYTHONPATH=ROOT / "python")
    return subprocess.check_output([sys.executable, script, *arguments], env=variables, text=True)


def python_names():
    return json.loads(run_python(HERE / "print_python.py"))
