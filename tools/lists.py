"""Derives the lists of node types and per-pixel functions from their definitions, so that nobody keeps them.

lists.py nodes OUTPUT       writes the macro PR_NODE_TYPES, for the registry
lists.py functions OUTPUT   writes the macro PR_FUNCTIONS, for both back ends
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "src"
FUNCTIONS_HEADER = "pixel_functions.h"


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


def constant_name(function: str) -> str:
    """colorMatrix gives COLOR_MATRIX, and lut3d gives LUT_3D."""
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])", "_", function).upper()


def functions() -> str:
    """A per-pixel function is any `Rgba name(Pixel pixel, Params params)` in those headers."""
    pattern = r"^PR_INLINE Rgba (\w+)\(Pixel \w+,\s+(Pr\w+) \w+\)"
    found = sorted((it[1], it[2]) for path in formula_headers() for it in found_in(path, pattern))
    includes = "".join(f'#include "{path.relative_to(SOURCES)}"\n' for path in formula_headers())
    rows = [f"PR_FUNCTION({constant_name(name)}, {name}, {params})" for name, params in found]
    return includes + macro("PR_FUNCTIONS", rows)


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
        case _:
            sys.exit(__doc__)
