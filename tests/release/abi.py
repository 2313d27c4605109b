"""Reads the binary interface of the shared libraries, and of a folder of public headers.

The headers are compiled, and their types are read from the debug information. So the facts are the compiler's
own, however the headers are written, and they are those of the machine that runs the tests.
"""

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field

from support.harness import BUILD

LIBRARIES = ["libprism.so", "libprism_framegraph.so"]


def _output(*command, text=None):
    environment = os.environ | {"LC_ALL": "C"}
    done = subprocess.run(command, input=text, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def soname(library):
    return re.search(r"\(SONAME\).*\[(.+)]", _output("readelf", "-d", BUILD / library))[1]


def exports(library):
    return sorted(_output("nm", "-D", "--defined-only", "--format=just-symbols", BUILD / library).split())


def _compile(include, *options, text=""):
    """Compiles `text` after every header of the folder."""
    headers = "".join(f"#include <prism/{it.name}>\n" for it in sorted(include.glob("prism/*.h")))
    compiler = shlex.split(os.environ.get("CC", "cc"))
    return _output(*compiler, "-std=c11", f"-I{include}", *options, "-xc", "-", text=headers + text)


def declared_functions(include):
    """Those marked PR_API."""
    return sorted(re.findall(r'visibility\("default"\)[^;]*?\b(pr\w+)\s*\(', _compile(include, "-E", "-P")))


def probe_for(include):
    """C code that puts into the debug information what it would lack: functions, macros and alignments."""
    structs = re.findall(r"\bstruct (Pr\w+)\s*\{", _compile(include, "-E", "-P"))
    macros = re.findall(r"^#define (PR_\w+) +[^_\s].*", _compile(include, "-E", "-dM"), re.MULTILINE)
    return "\n".join(
        [f"__typeof__({it}) *function_{it};" for it in declared_functions(include)]
        + [f"enum {{ macro_{it} = {it} }};" for it in macros]
        + [f"enum {{ alignment_{it} = _Alignof(struct {it}) }};" for it in structs]
    )


@dataclass
class _Entry:
    """One entry of the DWARF debug information: a type, a field, a variable..."""

    tag: str
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)
    type: "_Entry" = None  # None is void

    @property
    def name(self):
        return self.attributes.get("name", "")

    def number(self, attribute):
        return int(self.attributes[attribute], 0)


def _entries(listing):
    """Parses what `readelf --debug-dump=info` prints, and gives the entries at file scope."""
    by_offset, parents = {}, []
    for line in listing.splitlines():
        if found := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            entry = by_offset[int(found[2], 16)] = _Entry(found[3])
            del parents[int(found[1]) :]
            if parents:
                parents[-1].children.append(entry)
            parents.append(entry)
        elif found := re.match(r" +<\w+> +DW_AT_(\w+) *: (?:.*: )?(.*)", line):
            parents[-1].attributes[found[1]] = found[2].strip()
    for entry in by_offset.values():
        if "type" in entry.attributes:
            entry.type = by_offset[int(entry.attributes["type"].strip("<>"), 16)]
    return parents[0].children


def _spelled(entry):
    """A type as text, with its typedefs resolved, so that two names for one type read the same."""
    if entry is None:
        return "void"
    match entry.tag:
        case "typedef":
            return _spelled(entry.type)
        case "pointer_type":
            return f"{_spelled(entry.type)} *"
        case "const_type":
            return f"{_spelled(entry.type)} const"
        case "array_type":  # Clang gives a count, and GCC the last index
            lengths = [
                it.number("count") if "count" in it.attributes else it.number("upper_bound") + 1
                for it in entry.children
            ]
            return f"{_spelled(entry.type)}{lengths}"
        case "subroutine_type":
            return f"{_spelled(entry.type)} ({', '.join(_spelled(it.type) for it in entry.children)})"
    return entry.name or entry.tag


@dataclass
class Struct:
    size: int
    fields: list  # (name, offset, type), in order


@dataclass
class Interface:
    functions: dict = field(default_factory=dict)  # from names to signatures
    constants: dict = field(default_factory=dict)  # enumerators, "macro_NAME" and "alignment_STRUCT"
    types: dict = field(default_factory=dict)  # what each typedef stands for, and each enumeration's size
    structs: dict = field(default_factory=dict)


def interface(include, probe):
    """What the headers of `include` define. It fails if they lack a name that `probe` uses."""
    with tempfile.NamedTemporaryFile(suffix=".o") as file:
        _compile(include, "-c", "-gdwarf-4", "-fno-eliminate-unused-debug-types", "-o", file.name, text=probe)
        entries = _entries(_output("readelf", "--debug-dump=info", file.name))
    result = Interface()
    for entry in entries:
        ours = entry.name.startswith("Pr")
        if entry.tag == "variable" and entry.name.startswith("function_"):
            result.functions[entry.name.removeprefix("function_")] = _spelled(entry.type.type)
        elif entry.tag == "typedef" and ours:
            result.types[entry.name] = _spelled(entry)
        elif entry.tag == "structure_type" and ours and entry.children:
            fields = [
                (it.name, it.number("data_member_location"), _spelled(it.type)) for it in entry.children
            ]
            result.structs[entry.name] = Struct(entry.number("byte_size"), fields)
        elif entry.tag == "enumeration_type":
            if ours:
                result.types[f"enum {entry.name}"] = f"{entry.number('byte_size')} bytes"
            for it in entry.children:
                if it.name.startswith(("PR_", "macro_", "alignment_")):
                    result.constants[it.name] = it.number("const_value")
    return result
