"""Derives the lists of node types and of functions from their definitions, so that nobody keeps them.

lists.py nodes OUTPUT       writes the macro PR_NODE_TYPES, for the registry
lists.py functions OUTPUT   writes the macro PR_FUNCTIONS, for both back ends
lists.py gathers OUTPUT     writes the macro PR_GATHERS, likewise
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "src"
FUNCTIONS_HEADER = "pixel_functions.h"
GATHERS_HEADER = "gather_functions.h"


def found_in(path: Path, pattern: str) -> list[re.Match[str]]:
    return list(re.finditer(pattern, path.read_text(encoding="utf-8"), re.MULTILINE))


def macro(name: str, rows: list[str]) -> str:
    return " \\\n    ".join([f"#define {name}", *rows]) + "\n"


def node_types() -> str:
    """A type's number is its place here: first those of the public enumeration, then the others by name."""
    header = ROOT / "include" / "prism" / "pr_graph.h"
    numbered = [it[1].lower() for it in found_in(header, r"^    PR_NODE_TYPE_(\w+),")]
    defined = {
        it[1]
        for path in (SOURCES / "prism" / "nodes").rglob("*.c")
        for it in found_in(path, r"^const PrNodeTypeEntry pr_node_(\w+) =")
    }
    names = numbered + sorted(defined.difference(numbered))
    return macro("PR_NODE_TYPES", [f"PR_NODE_TYPE({name})" for name in names])


def formula_headers() -> list[Path]:
    return sorted((SOURCES / "shaders" / "pixel").glob("*.h"))


def gather_headers() -> list[Path]:
    return sorted((SOURCES / "shaders" / "gather").glob("*.h"))


def constant_name(function: str) -> str:
    """colorMatrix gives COLOR_MATRIX, and lut3d gives LUT_3D."""
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])", "_", function).upper()


def includes_of(headers: list[Path]) -> str:
    return "".join(f'#include "{path.relative_to(SOURCES)}"\n' for path in headers)


def rows_of(headers: list[Path], row: str, argument: str) -> list[str]:
    """One for each `Rgba name(ARGUMENT it, Params params)` in those headers."""
    pattern = rf"^PR_INLINE Rgba (\w+)\({argument} \w+,\s+(Pr\w+) \w+\)"
    found = sorted((it[1], it[2]) for path in headers for it in found_in(path, pattern))
    return [f"{row}({constant_name(name)}, {name}, {params})" for name, params in found]


def functions() -> str:
    headers = formula_headers()
    return includes_of(headers) + macro("PR_FUNCTIONS", rows_of(headers, "PR_FUNCTION", "Pixel"))


def gathers() -> str:
    """Only the back ends get the headers, so that changing a gather compiles little again."""
    headers = gather_headers()
    includes = f"#ifdef PR_GATHER_CODE\n{includes_of(headers)}#endif\n"
    return includes + macro("PR_GATHERS", rows_of(headers, "PR_GATHER", "Gather"))


# The lists that shaders include: the headers that each is made from, and its text.
FOR_SHADERS = {FUNCTIONS_HEADER: (formula_headers, functions), GATHERS_HEADER: (gather_headers, gathers)}


def write(output: Path, text: str) -> None:
    """A file that would not change is left alone, so that what includes it is not compiled again."""
    text = f"/* Made by tools/lists.py. */\n#pragma once\n{text}"
    if not output.exists() or output.read_text(encoding="utf-8") != text:
        output.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["nodes", output_name]:
            write(Path(output_name), node_types())
        case ["functions", output_name]:
            write(Path(output_name), functions())
        case ["gathers", output_name]:
            write(Path(output_name), gathers())
        case _:
            sys.exit(__doc__)
