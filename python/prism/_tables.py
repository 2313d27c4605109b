"""The node types, read from the library's own tables."""

import ctypes
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from prism._library import NodeTypeInfo, ParamInfo, PortInfo, library


@dataclass(frozen=True)
class Port:
    name: str
    help: str
    required: bool


@dataclass(frozen=True)
class Param:
    name: str
    help: str
    required: bool
    default: str | None  # with spaces between numbers
    range: tuple[float, float]
    choices: tuple[str, ...]


@dataclass(frozen=True)
class NodeType:
    name: str
    group: str
    help: str
    ports: dict[str, Port]
    params: dict[str, Param]


def walk(function: Any, struct: type[ctypes.Structure], *first: int) -> Iterator[Any]:
    for index in itertools.count():
        info = struct()
        if not function(*first, ctypes.c_size_t(index), ctypes.byref(info)):
            return
        yield info


def _param(info: ParamInfo) -> Param:
    choices = tuple(choice.decode() for choice in itertools.takewhile(bool, info.choices or ()))
    default = None if info.initial is None else info.initial.decode()
    return Param(
        info.name.decode(), info.help.decode(), info.required, default, (info.min, info.max), choices
    )


def _node_type(number: int, info: NodeTypeInfo) -> NodeType:
    ports = [
        Port(it.name.decode(), it.help.decode(), it.required)
        for it in walk(library.prNodeTypePortInfo, PortInfo, number)
    ]
    params = map(_param, walk(library.prNodeTypeParamInfo, ParamInfo, number))
    name, group, summary = info.name.decode(), info.group.decode(), info.help.decode()
    return NodeType(name, group, summary, {it.name: it for it in ports}, {it.name: it for it in params})


def type_name(number: int) -> str:
    info = NodeTypeInfo()
    library.prNodeTypeInfo(number, ctypes.byref(info))
    return str(info.name.decode())


def node_types() -> dict[str, NodeType]:
    """Every type of node, by name."""
    types = itertools.starmap(_node_type, enumerate(walk(library.prNodeTypeInfo, NodeTypeInfo)))
    return {it.name: it for it in types}
