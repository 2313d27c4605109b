"""Building and loading comps."""

import json
import os
import weakref
from collections.abc import Mapping
from ctypes import byref, c_double, c_int, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prism._image import Image, input_of
from prism._library import CompDesc, CompError, ParamState, PortInfo, call, encoded, library, texts


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Node | os.PathLike):
        return (value.name if isinstance(value, Node) else os.fspath(value)).replace("$", "$$")
    raise TypeError(f"a comp cannot hold {value!r}")


def _yaml(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


class Comp:
    """A graph of nodes. Keywords are top-level keys of a comp file, such as `size` and `frames`."""

    def __init__(self, **keys: object) -> None:
        graph = c_void_p()
        call(library.prGraphCreate, byref(graph))
        self._own(graph)
        self.set(**keys)

    @classmethod
    def load(cls, path: str | os.PathLike[str], variables: Mapping[str, object] | None = None) -> "Comp":
        """Reads a comp file. `variables` override its `vars`."""
        given = [f"{name}={value}" for name, value in (variables or {}).items()]
        graph, comp = c_void_p(), cls.__new__(cls)
        call(library.prCompLoad, byref(CompDesc(encoded(path), None, texts(given), len(given))), byref(graph))
        comp._own(graph)
        return comp

    def _own(self, graph: c_void_p) -> None:
        self._graph = graph
        self._fed: dict[str, NDArray[Any]] = {}  # the library only points at these
        weakref.finalize(self, library.prGraphDestroy, graph)

    def set(self, **keys: object) -> None:
        for key, value in keys.items():
            call(library.prGraphSet, self._graph, encoded(key), encoded(_yaml(value)))

    def add(
        self, kind: str, source: "Node | None" = None, /, name: str | None = None, **keys: object
    ) -> "Node":
        """`source` goes to the new node's first port: `in`, or the `b` of a merge. `keys` go to Node.set."""
        number, port, handle = c_int(), PortInfo(), c_void_p()
        call(library.prNodeTypeFind, encoded(kind), byref(number))
        if source and not library.prNodeTypePortInfo(number, None, byref(port)):
            raise CompError(f"a {kind} node has no input")
        name = name or f"{kind}{library.prGraphNodeCount(self._graph) + 1}"
        call(library.prGraphAddNode, self._graph, number, encoded(name), byref(handle))
        try:
            Node(self, name).set(**({port.name.decode(): source} if source else {}), **keys)
        except BaseException:
            library.prGraphRemoveNode(self._graph, handle)
            raise
        return Node(self, name)

    def __getitem__(self, name: str) -> "Node":
        if not library.prGraphFindNode(self._graph, encoded(name)):
            raise KeyError(name)
        return Node(self, name)


@dataclass(frozen=True)
class Node:
    """Comes from Comp.add, or from comp["name"]."""

    comp: Comp
    name: str

    @property
    def _handle(self) -> c_void_p:
        if not (found := library.prGraphFindNode(self.comp._graph, encoded(self.name))):
            raise KeyError(self.name)
        return c_void_p(found)

    def set(self, **keys: object) -> None:
        """Sets keys to what a comp file would hold. A port takes a Node, and None is the default.

        A string may hold tokens such as ${frame}; a Path is taken as it is. Write `in_` and `from_` for the
        keys that Python reserves.
        """
        graph = self.comp._graph
        for key, value in keys.items():
            if isinstance(value, Node) and value.comp is not self.comp:
                raise CompError(f"{value.name} belongs to another comp")
            call(
                library.prGraphSetNode,
                graph,
                self._handle,
                encoded(key.removesuffix("_")),
                encoded(_yaml(value)),
            )

    def numbers(self, key: str, frame: float = 1) -> tuple[float, ...]:
        """A parameter's value at a frame: two numbers for a pair, and four for a colour.

        `key` may be the path of a part, such as "stops.1.color", and "stops.count" gives a list's length.
        """
        first = self._first_numbers(key, frame)
        if len(first) < len(ParamState().numbers):
            return first
        items = range(int(self._first_numbers(f"{key}.count", frame)[0]))
        return tuple(number for item in items for number in self.numbers(f"{key}.{item}", frame))

    def _first_numbers(self, key: str, frame: float) -> tuple[float, ...]:
        """As many as the C interface gives in one call."""
        state = ParamState()
        call(
            library.prGraphGetNode,
            self.comp._graph,
            self._handle,
            encoded(key),
            c_double(frame),
            byref(state),
        )
        return tuple(state.numbers[: state.count])

    def feed(self, image: Image | NDArray[Any]) -> None:
        """Gives an `input` node a copy of these pixels. Without an alpha channel they are opaque."""
        desc, pixels = input_of(image if isinstance(image, Image) else Image(image))
        call(library.prGraphSetInput, self.comp._graph, self._handle, byref(desc))
        self.comp._fed[self.name] = pixels
