"""Writes the stub that tells editors each node type's keys. Usage: python_stub.py SCHEMA OUTPUT"""

import json
import keyword
import sys
from pathlib import Path
from typing import Any

HEAD = '''\
"""Made from the tables of the node types."""
# mypy: ignore-errors

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Generic, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

_Node = TypeVar("_Node")
_Number: TypeAlias = float | np.number[Any] | str | Mapping[str, Any]
_Numbers: TypeAlias = _Number | Sequence[Any] | NDArray[Any]

class Adding(Generic[_Node]):
    def _add(self, kind: str, source: _Node | None, name: str | None, keys: dict[str, object]) -> _Node: ...
'''

# By the names of the schema's definitions.
ANNOTATIONS = {
    **dict.fromkeys(["number", "integer"], "_Number"),
    **dict.fromkeys(["pair", "color", "numbers"], "_Numbers"),
    "bool": "bool",
    "text": "str | PathLike[str]",
    "texts": "str | Sequence[str]",
    "map": "Mapping[str, Any]",
    "input": "_Node | str",
    "inputs": "_Node | Sequence[_Node | str]",
}


def annotation(key: dict[str, Any]) -> str:
    form = key["anyOf"][0]
    if "enum" in form:
        return f"Literal[{', '.join(map(repr, form['enum']))}]"
    if "$ref" in form:
        return ANNOTATIONS[form["$ref"].split("/")[-1]]
    return "Sequence[Mapping[str, Any]]" if form["type"] == "array" else "Mapping[str, Any]"


def overload(kind: str, keys: list[str], text: str) -> str:
    first = ["self", f"_kind: {kind}", "_source: _Node | None = None", "/", "name: str | None = None"]
    return f"    @overload\n    def add({', '.join(first + keys)}) -> _Node:\n        {text!r}\n"


def type_overload(name: str, summary: str, table: dict[str, Any]) -> str:
    keys, lines = ["*"], [summary, ""]
    for key, about in table["properties"].items():
        word = f"{key}_" if keyword.iskeyword(key) else key
        if key not in ("type", "name"):
            keys.append(f"{word}: {annotation(about)} | None = None")
            lines.append(f"{word}: {about['description']}")
    others = ["**inputs: _Node"] if table["additionalProperties"] else []
    return overload(f"Literal[{name!r}]", keys + others, "\n".join(lines))


def main() -> None:
    node = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["definitions"]["node"]
    pairs = zip(node["properties"]["type"]["anyOf"][1:], node["allOf"], strict=True)
    overloads = [type_overload(kind["const"], kind["description"], rule["then"]) for kind, rule in pairs]
    overloads.append(overload("str", ["**keys: object"], "A type that is known only when the program runs."))
    Path(sys.argv[2]).write_text(HEAD + "".join(overloads), encoding="utf-8")


if __name__ == "__main__":
    main()
