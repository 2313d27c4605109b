"""The workloads, as comps, and their targets. A new one is one entry of WORKLOADS."""

import json
import math
import random
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from footage import Clip

Node = dict[str, Any]

PLATE = Clip("plate", 1, backing=None)
ELEMENT = Clip("element", 2)
SCREEN = Clip("screen", 3, backing=(0.05, 0.5, 0.08, 1))
LIGHTS = Clip("lights", 4, backing=None, layers=tuple(f"light{i}" for i in range(1, 13)))
CG_WINDOWS = [(0.05, 0.3, 0.5, 0.6), (0.5, 0.1, 0.4, 0.45), (0.3, 0.55, 0.35, 0.4), (0.7, 0.5, 0.2, 0.3)]
CG = [Clip(f"cg{i}", 10 + i, window=window, sway=0.04) for i, window in enumerate(CG_WINDOWS, 1)]


def inputs_of(node: Node) -> list[str]:
    return [node[port] for port in ("in", "a", "b") if port in node]


@dataclass(frozen=True)
class Workload:
    """`nodes` has each node after its inputs, and the last is written. A read's `file` is a Clip."""

    name: str
    nodes: dict[str, Node]
    targets: dict[str, float] = field(default_factory=dict)  # how many times as fast as a peer Prism is to be
    budgets: dict[str, float] = field(default_factory=dict)  # the most milliseconds on an H100, by measure
    most_frames: int | None = None
    comp: Path | None = None  # a file with the variables `footage` and `output`; `nodes` then has its reads
    codec: str = "zip"  # of the output, named as a Clip's is

    @property
    def clips(self) -> list[Clip]:
        return [node["file"] for node in self.nodes.values() if node["type"] == "read"]

    @property
    def windowed(self) -> bool:
        return any(clip.window != (0, 0, 1, 1) for clip in self.clips)

    @property
    def layered(self) -> bool:
        return any(clip.layers for clip in self.clips)

    @property
    def shared(self) -> set[str]:
        """The nodes that feed more than one port."""
        used = [name for node in self.nodes.values() for name in inputs_of(node)]
        return {name for name in used if used.count(name) > 1}

    def arguments(self, footage: Path, output: Path) -> list[object]:
        """The words that name the comp to Prism. One with no file is saved beside the footage."""
        if self.comp:
            return [self.comp, "--var", f"footage={footage}", "--var", f"output={output}"]
        write = node("write", list(self.nodes)[-1], file=str(output))
        write |= (
            {"depth": 10, "colorspace": "raw", "alpha": False}
            if self.codec == "dpx"
            else {"compression": self.codec}
        )
        if self.layered:
            write["alpha"] = False
        path = footage / f"{self.name}.json"
        comp = {"prism": 1, "nodes": self.nodes | {"out": write}}
        path.write_text(json.dumps(comp, indent=1, default=Clip.pattern), encoding="utf-8")
        return [path]


def node(kind: str, source: str | None = None, /, **keys: Any) -> Node:
    return {"type": kind} | ({"in": source} if source else {}) | keys


def basic(radius: int) -> dict[str, Node]:
    blur = {"soft": node("blur", "element", radius=radius)} if radius else {}
    return {
        "plate": node("read", file=PLATE),
        "element": node("read", file=ELEMENT),
        **blur,
        "warm": node("grade", "soft" if radius else "element", gain=[1.2, 1, 0.8], lift=0.01, gamma=1.05),
        "comp": node("blend", a="warm", b="plate", mode="over"),
    }


def ten() -> dict[str, Node]:
    return {
        "plate": node("read", file=PLATE),
        "element": node("read", file=ELEMENT),
        "straight": node("unpremult", "element"),
        "warm": node("grade", "straight", gain=[1.2, 1, 0.8], lift=0.01, gamma=1.05),
        "rich": node("saturation", "warm", saturation=1.1),
        "front": node("premult", "rich"),
        "cool": node("grade", "plate", gain=[0.9, 1, 1.1], lift=0.005, gamma=0.95),
        "back": node("saturation", "cool", saturation=0.8),
        "comp": node("blend", a="front", b="back", mode="over"),
        "dim": node("grade", "comp", gain=0.7, gamma=1.1),
        "sum": node("blend", a="dim", b="back", mode="add"),
        "look": node("grade", "sum", gain=[0.6, 0.62, 0.65], lift=0.002, gamma=0.9),
    }


def filtered(kind: str, radius: int) -> dict[str, Node]:
    return {"plate": node("read", file=PLATE), "soft": node(kind, "plate", radius=radius)}


def layers(count: int) -> dict[str, Node]:
    """Sides from a twentieth of the frame's to all of it, most of them small."""
    draw = random.Random(count)
    nodes = {"merge0": node("read", file=PLATE)}
    for i in range(1, count + 1):
        width, height = (0.05 * 20 ** draw.random() ** 2 for _ in range(2))
        window = (draw.uniform(0, 1 - width), draw.uniform(0, 1 - height), width, height)
        nodes[f"layer{i}"] = node("read", file=Clip(f"layer{i}", 100 + i, window=window))
        nodes[f"grade{i}"] = node(
            "grade", f"layer{i}", gain=draw.uniform(0.5, 1.5), gamma=draw.uniform(0.9, 1.1)
        )
        nodes[f"merge{i}"] = node("blend", a=f"grade{i}", b=f"merge{i - 1}", mode="over")
    return nodes


def aovs(count: int) -> dict[str, Node]:
    nodes, total = {"render": node("read", file=LIGHTS)}, None
    for i, layer in enumerate(LIGHTS.layers[:count]):
        nodes[layer] = node("layer", "render", pick=layer)
        nodes[f"grade{i}"] = node("grade", layer, gain=[0.1 + 0.01 * i, 0.12, 0.15 - 0.01 * i], gamma=1.05)
        if total:
            nodes[f"sum{i}"] = node("blend", a=f"grade{i}", b=total, mode="add")
        total = list(nodes)[-1]
    return nodes


def blob(draw: random.Random) -> Node:
    """A feathered shape of eight smooth points, which moves, for a 4K frame."""
    x, y, radius = draw.uniform(200, 3640), draw.uniform(200, 1960), draw.uniform(80, 300)
    points = []
    for turn in range(8):
        across, down = math.cos(turn * math.pi / 4), math.sin(turn * math.pi / 4)
        reach, tangent = radius * draw.uniform(0.7, 1.3), [-down * radius / 4, across * radius / 4]
        points.append(
            {"at": [x + reach * across, y + reach * down], "in": [-it for it in tangent], "out": tangent}
        )
    return {"points": points, "feather": draw.uniform(10, 60), "translate": [{"expr": "2.5 * frame"}, 0]}


def finish() -> dict[str, Node]:
    """The plate's red stands for its depth, and a formula gives the vectors of a push in."""
    draw, screen = random.Random(20), [0.05, 0.5, 0.08]
    return {
        "plate": node("read", file=PLATE),
        "screen": node("read", file=SCREEN),
        "picture": node("read", file=ELEMENT),
        "insert": node("corner_pin", "picture", track="screen.json"),
        "set": node("blend", a="insert", b="plate"),
        "lens": node("depth_defocus", "set", depth="plate", focus=0.18, radius=16),
        "clean": node("clean_plate", "screen", screen=screen),
        "garbage": node("roto", size=[3840, 2160], shapes=[blob(draw) for _ in range(20)]),
        "key": node("chroma_key", "screen", clean_plate="clean", outside="garbage"),
        "comp": node("blend", a="key", b="lens"),
        "push": node(
            "expression",
            "plate",
            r="(x - width / 2) / 80",
            g="(y - height / 2) / 80",
            b="-(x - width / 2) / 80",
            a="-(y - height / 2) / 80",
        ),
        "moving": node("vector_blur", "comp", vectors="push", layer="rgba", convention="prism"),
        "grain": node("grain", "moving"),
    }


def in_codec(nodes: dict[str, Node], codec: str) -> dict[str, Node]:
    """The same nodes on footage in another codec. Like the peers, Prism takes a DPX's codes as they are."""
    keys = {"colorspace": "raw"} if codec == "dpx" else {}
    return {
        name: it | keys | {"file": replace(it["file"], codec=codec)} if it["type"] == "read" else it
        for name, it in nodes.items()
    }


def regrade(codec: str, target: float) -> Workload:
    nodes = {"plate": node("read", file=PLATE), "brighter": node("exposure", "plate", stops=0.5)}
    name = "regrade" if codec == "zip" else f"regrade-{codec}"
    return Workload(
        name, in_codec(nodes, codec), {"oiiotool": target, "oiiotool-processes": target}, codec=codec
    )


def basic_in(codec: str, frames_a_second: float, output: str | None = None) -> Workload:
    budgets = {"disk": 1e3 / frames_a_second}
    return Workload(f"basic-{codec}", in_codec(basic(30), codec), {}, budgets, codec=output or codec)


BASIC_TARGETS = {
    "opencv": 8.0,
    "oiiotool": 10,
    "oiiotool-processes": 10,
    "system-oiiotool": 25,
    "blender": 8,
    "torch": 15,
    "cupy": 8,
}
TEN_TARGETS = {"device-copy": 0.8, "torch-compile": 7, "torch-compile-rgba": 7}
SHOT_READS = {clip.name: node("read", file=clip) for clip in (PLATE, SCREEN, *CG)}

WORKLOADS = [
    Workload("basic", basic(30), BASIC_TARGETS, {"device": 0.3, "disk": 1e3 / 120}),
    basic_in("zips", 120),
    basic_in("none", 100),
    basic_in("dpx", 100),
    basic_in("piz", 100),
    basic_in("dwaa", 80, "zip"),
    regrade("zip", 25),
    regrade("piz", 15),
    regrade("dwaa", 4),
    Workload("no-blur", basic(0), {"oiiotool": 3, "oiiotool-processes": 3}),
    Workload("ten", ten(), TEN_TARGETS, {"compile": 100}),
    Workload("blur-30", filtered("blur", 30), {"opencv": 5, "libvips": 5}),
    Workload("blur-300", filtered("blur", 300)),
    *(
        Workload(f"{kind}-{radius}", filtered(kind, radius), most_frames=4)
        for kind in ("defocus", "erode", "glow")
        for radius in (10, 100)
    ),
    *(
        Workload(f"median-{radius}", filtered("median", radius), {"opencv": 1}, most_frames=4)
        for radius in (1, 2)
    ),
    Workload("aovs", aovs(8), {"oiiotool": 10, "oiiotool-processes": 10}, {"disk": 1e3 / 30}),
    Workload("one-aov", aovs(1)),
    Workload("finish", finish(), {}, {"device": 10}, most_frames=16),
    Workload("layers", layers(128), most_frames=2),
    Workload(
        "shot", SHOT_READS, {}, {"device": 2}, most_frames=16, comp=Path(__file__).with_name("shot.yaml")
    ),
]
