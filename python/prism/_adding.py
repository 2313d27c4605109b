"""Comp.add. It stands apart so that the installed package can have a stub of it, with each node type's keys.

tools/python_stub.py writes that stub.
"""

from typing import Generic, TypeVar

_Node = TypeVar("_Node")


class Adding(Generic[_Node]):
    def _add(self, kind: str, source: _Node | None, name: str | None, keys: dict[str, object]) -> _Node:
        raise NotImplementedError

    def add(
        self, kind: str, source: _Node | None = None, /, name: str | None = None, **keys: object
    ) -> _Node:
        """`source` goes to the node's first port: `in`, or the `b` of a merge. For `keys`, see Node.set."""
        return self._add(kind, source, name, keys)
