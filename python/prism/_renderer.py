"""Rendering comps into arrays and into files."""

import logging
import os
import threading
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_double, c_void_p, pointer
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import DTypeLike

from prism import _library as c
from prism._comp import Comp, Node
from prism._image import Image, image_of, sample_type
from prism._library import CompError, Error, call, encoded, library

Backend = Literal["auto", "compute", "fragment", "cpu"]  # in the order of PrBackendType
Codecs = Literal["auto", "device", "host"]  # in the order of PrCodecs


@dataclass(frozen=True)
class Progress:
    frame: int  # the one that just ended
    frames_ended: int
    frames_failed: int
    frame_count: int
    seconds: float


@dataclass(frozen=True)
class Layer:
    name: str
    channels: tuple[str | None, ...]  # the names of those that its pixels hold as R, G, B and A
    main: bool
    data: bool  # depth, normals, IDs or the like, and not colour


def _write_log(_: int, level: int, message: bytes) -> None:
    levels = [logging.ERROR, logging.WARNING, logging.INFO]
    logging.getLogger("prism").log(levels[level], "%s", message.decode(errors="replace"))


_LOG = c.Log(c.WriteLog(_write_log))


def _check_nodes(nodes: Iterable[Node]) -> list[Node]:
    listed = list(nodes)
    if any(isinstance(it, str) for it in list[object](listed)):
        raise TypeError('expected a node, such as comp["name"], and not its name')
    return listed


class Renderer:
    """A back end, and what it keeps between frames. It runs one call at a time; Ctrl+C stops that cleanly."""

    def __init__(
        self,
        backend: Backend = "auto",
        device: str | None = None,
        threads: int = 0,
        memory: int = 0,
        codecs: Codecs = "auto",
    ) -> None:
        """`memory` is in bytes. Zero is the default, as on the command line."""
        if backend not in get_args(Backend):
            raise CompError(f"the back end is one of {', '.join(get_args(Backend))}, not {backend!r}")
        if codecs not in get_args(Codecs):
            raise CompError(f"the codecs are one of {', '.join(get_args(Codecs))}, not {codecs!r}")
        name = None if device is None else encoded(device)
        desc = c.RendererDesc(get_args(Backend).index(backend), name, None, threads, memory, log=_LOG)
        self._handle, self._lock = c_void_p(), threading.Lock()
        call(library.prRendererCreate, byref(desc), byref(self._handle))
        self._destroy = weakref.finalize(self, library.prRendererDestroy, self._handle)
        call(library.prRendererSetCodecs, self._handle, get_args(Codecs).index(codecs))

    def close(self) -> None:
        with self._lock:
            self._destroy()

    def __enter__(self) -> "Renderer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, function: Any, comp: Comp, desc: Any, stop: threading.Event, *more: Any) -> None:
        """On another thread, so that this one can take a signal."""
        desc.canceled = c.Canceled(lambda _: stop.is_set())
        with self._lock, ThreadPoolExecutor(1) as pool:
            if not self._destroy.alive:
                raise Error("the renderer is closed")
            try:
                pool.submit(call, function, self._handle, comp._document.graph, byref(desc), *more).result()
            finally:
                stop.set()

    def evaluate(
        self,
        node: Node,
        frame: float = 1,
        dtype: DTypeLike = np.float32,
        rect: tuple[int, int, int, int] | None = None,
        *,
        layer: str | None = None,
    ) -> Image:
        """One frame of a node: its data window, or `rect` as (left, top, right, bottom). Writes no file.

        `layer` names another layer than the main one.
        """
        _check_nodes([node])
        desc = c.EvaluateDesc(
            node._handle, frame, sample_type(np.dtype(dtype)), rect and pointer(c.Rect(*rect))
        )
        result = c.Frame()
        try:
            name = None if layer is None else encoded(layer)
            self._run(library.prGraphEvaluateLayer, node.comp, desc, threading.Event(), name, byref(result))
            return image_of(result)
        finally:
            library.prFrameRelease(byref(result))

    def layers(self, node: Node, frame: float = 1) -> list[Layer]:
        """The layers of a node's picture, the main one first. Reads the headers of files, and no pixels."""
        _check_nodes([node])
        found = list[Layer]()

        def tell(_: int, told: Any) -> None:
            channels = tuple(name and os.fsdecode(name) for name in told[0].channels)
            found.append(Layer(os.fsdecode(told[0].name), channels, told[0].main, told[0].data))

        with self._lock:
            if not self._destroy.alive:
                raise Error("the renderer is closed")
            where = (self._handle, node.comp._document.graph, node._handle, c_double(frame))
            call(library.prGraphListLayers, *where, c.TellLayer(tell), None)
        return found

    def render(
        self,
        comp: Comp,
        frames: str | int | None = None,
        writes: Iterable[Node] = (),
        *,
        skip_existing: bool = False,
        keep_going: bool = False,
        report: str | os.PathLike[str] | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        """Renders write nodes, by default all, into their files. An exception from `progress` stops it."""
        stop, raised, names = (
            threading.Event(),
            list[BaseException](),
            [it.name for it in _check_nodes(writes)],
        )

        def tell(_: int, state: Any) -> None:
            try:
                if progress and not raised:
                    progress(Progress(*(getattr(state[0], name) for name in Progress.__annotations__)))
            except BaseException as error:
                raised.append(error)
                stop.set()

        chosen = None if frames is None else encoded(str(frames))
        desc = c.RenderDesc(
            chosen, c.texts(names), len(names), skip_existing, keep_going, progress=c.TellProgress(tell)
        )
        desc.report = None if report is None else encoded(report)
        try:
            self._run(library.prRender, comp, desc, stop)
        finally:
            if raised:
                raise raised[0] from None
