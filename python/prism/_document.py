"""The C library's document, and the graph that is made of it when one is needed."""

import os
import threading
import weakref
from ctypes import byref, c_bool, c_char_p, c_size_t, c_void_p
from typing import Any

from numpy.typing import NDArray

from prism._library import (
    INVALID_STATE,
    CompDesc,
    DocumentValue,
    FileError,
    InputDesc,
    call,
    encoded,
    library,
    texts,
)


class Graph:
    """ctypes takes it for the pointer. It lives while it is in use, and so do the pixels it points at."""

    def __init__(self, pointer: c_void_p, pixels: object = None) -> None:
        self._as_parameter_, self._pixels = pointer, pixels
        weakref.finalize(self, library.prGraphDestroy, pointer)

    def find(self, name: str) -> c_void_p:
        if not (found := library.prGraphFindNode(self, encoded(name))):
            raise KeyError(name)
        return c_void_p(found)


def _items(value: DocumentValue) -> list[DocumentValue]:
    items = [DocumentValue() for _ in range(value.count)]
    for index, item in enumerate(items):
        library.prDocumentItem(byref(value), c_size_t(index), byref(item))
    return items


def _plain(value: DocumentValue) -> Any:
    if value.map:
        return {os.fsdecode(item.key): _plain(item) for item in _items(value)}
    if value.list:
        return [_plain(item) for item in _items(value)]
    return None if value.text is None else os.fsdecode(value.text)


class Document:
    """A script has no undo, so all its edits are one group, in which none rewrites the text."""

    def __init__(self, path: str | None = None, variables: list[str] | None = None) -> None:
        given = variables or []
        self._desc = CompDesc(None if path is None else encoded(path), None, texts(given), len(given))
        self._as_parameter_ = c_void_p()
        call(library.prDocumentOpen, byref(self._desc), byref(self._as_parameter_))
        weakref.finalize(self, library.prDocumentDestroy, self._as_parameter_)
        library.prDocumentBegin(self)
        self.path = None if path == "-" else path

        # What only the graph can hold: pixels by node, and (node, key, YAML) inside included files.
        self.fed: dict[str, tuple[InputDesc, NDArray[Any]]] = {}
        self.included: list[tuple[str, str, str]] = []
        self._graph: Graph | None = None
        self._lock = threading.Lock()

    def load_strictly(self) -> Graph:
        """Raises the comp's first error, as loading its file would."""
        text, pointer = c_char_p(), c_void_p()
        call(library.prDocumentText, self, byref(text))
        self._desc.text = text
        self._desc.path = self._desc.path if self.path is None else encoded(self.path)
        call(library.prCompLoad, byref(self._desc), byref(pointer))
        return Graph(pointer, self.fed)

    def check(self) -> None:
        """Raises the first error of a comp that has just been opened."""
        self._graph = self.load_strictly()

    @property
    def graph(self) -> Graph:
        with self._lock:
            if self._graph is None:
                pointer = c_void_p()
                call(library.prDocumentGraph, self, byref(pointer))
                graph = Graph(pointer, self.fed)
                for name, key, yaml in self.included:
                    call(library.prGraphSetNode, graph, graph.find(name), encoded(key), encoded(yaml))
                for name, (desc, _) in self.fed.items():
                    call(library.prGraphSetInput, graph, graph.find(name), byref(desc))
                self._graph = graph
            return self._graph

    def edit(self, function: Any, *arguments: str | None) -> None:
        call(function, self, *(None if it is None else encoded(it) for it in arguments))
        self._graph = None

    def follow(self, old: str, new: str | None) -> None:
        """After a node was renamed, or removed for None."""

        def renamed(name: str) -> str | None:
            return name if name.split(".")[0] != old else new and new + name[len(old) :]

        self.fed = {it: fed for name, fed in self.fed.items() if (it := renamed(name))}
        self.included = [(it, key, yaml) for name, key, yaml in self.included if (it := renamed(name))]

    def save(self, path: str | None, overwrite: bool) -> None:
        name = None if path is None else encoded(path)
        call(library.prDocumentSave, self, name, c_bool(overwrite), errors={INVALID_STATE: FileError})
        self.path, self._graph = path or self.path, None

    def _find(self, node: str | None, key: str | None) -> DocumentValue | None:
        value = DocumentValue()
        place = (None if it is None else encoded(it) for it in (node, key))
        return value if library.prDocumentGet(self, *place, byref(value)) else None

    def get(self, node: str | None, key: str | None) -> Any:
        value = self._find(node, key)
        return None if value is None else _plain(value)

    def has(self, node: str) -> bool:
        return self._find(node, None) is not None

    def count(self) -> int:
        return int((self._find(None, "nodes") or DocumentValue()).count)

    def names(self) -> list[str]:
        return [os.fsdecode(item.key) for item in _items(self._find(None, "nodes") or DocumentValue())]
