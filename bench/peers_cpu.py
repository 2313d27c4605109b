"""The peers that run on the CPU. Those in memory get float32 pixels, their fastest type, free of charge."""

import functools
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO as oiio

import footage
from footage import CORES, Pixels
from measure import (
    Peer,
    Result,
    Skip,
    Trial,
    clock,
    disk_to_disk,
    evaluate,
    execute,
    gaussian,
    grade_terms,
    in_memory,
    library,
    saturation_matrix,
)
from workloads import Node

WHEEL = Path(oiio.__file__).parent / "bin"


def program(name: str, folder: Path) -> str:
    if found := shutil.which(name, path=folder):
        return found
    raise Skip("it is not installed")


def copy_limit(trial: Trial) -> Result:
    """A copy, on all cores, that moves as many bytes as the inputs and the result hold."""
    source = np.ones((CORES, trial.traffic // 2 // CORES), np.uint8)
    target = np.empty_like(source)
    with ThreadPoolExecutor(CORES) as pool:
        return Result(in_memory(trial, lambda: list(pool.map(np.copyto, target, source)))[0])


def opencv(trial: Trial) -> Result:
    """Each node writes into arrays of its own, which are allocated once."""
    cv2, frames = library("cv2"), trial.first_frames()
    width, height = trial.size
    arrays = {id(node): np.empty((height, width, 4), np.float32) for node in trial.workload.nodes.values()}
    alpha, factors = np.empty((height, width), np.float32), np.empty((height, width, 4), np.float32)
    ones = np.ones_like(alpha)

    def blur(node: Node, image: Pixels) -> Any:
        side = 2 * node["radius"] + 1
        return cv2.GaussianBlur(
            image, (side, side), node["radius"] / 3, arrays[id(node)], borderType=cv2.BORDER_REPLICATE
        )

    def grade(node: Node, image: Pixels) -> Any:
        slope, offset, power = grade_terms(node)
        result = cv2.transform(image, np.column_stack([np.diag(slope), offset]), arrays[id(node)])
        np.power(result, power[0], out=result)  # faster than cv2.pow
        result[..., 3] = image[..., 3]
        return result

    def blend(node: Node, a: Pixels, b: Pixels) -> Any:
        if node["mode"] == "over":
            cv2.transform(a, np.array([[0, 0, 0, -1.0, 1]] * 4), factors)
            b = cv2.multiply(b, factors, arrays[id(node)])
        return cv2.add(a, b, arrays[id(node)])

    def premult(node: Node, image: Pixels) -> Any:
        cv2.transform(image, np.array([[0, 0, 0, 1.0, 0]] * 3 + [[0, 0, 0, 0, 1]]), factors)
        return cv2.multiply(image, factors, arrays[id(node)])

    def unpremult(node: Node, image: Pixels) -> Any:
        np.maximum(image[..., 3], 1e-30, out=alpha)
        return cv2.divide(image, cv2.merge([alpha, alpha, alpha, ones], factors), arrays[id(node)])

    operations: dict[str, Any] = {
        "read": lambda node: frames[node["file"]],
        "median": lambda node, image: cv2.medianBlur(image, 2 * node["radius"] + 1, arrays[id(node)]),
        "saturation": lambda node, image: cv2.transform(image, saturation_matrix(node), arrays[id(node)]),
    } | {each.__name__: each for each in (blur, grade, blend, premult, unpremult)}
    return Result(*in_memory(trial, lambda: evaluate(trial.workload, operations)), cv2.__version__)


def libvips(trial: Trial) -> Result:
    """One pipeline, pulled into memory."""
    vips = library("pyvips")
    vips.cache_set_max(0)  # or only the first run would do any work
    frames = {clip: vips.Image.new_from_array(pixels) for clip, pixels in trial.first_frames().items()}

    def blur(node: Node, image: Any) -> Any:
        return image.convsep(vips.Image.new_from_list([gaussian(node["radius"]).tolist()]), precision="float")

    def grade(node: Node, image: Any) -> Any:
        slope, offset, power = grade_terms(node)
        return image.linear(slope, offset) ** power

    operations: dict[str, Any] = {
        "read": lambda node: frames[node["file"]],
        "blur": blur,
        "grade": grade,
        "saturation": lambda node, image: image.recomb(saturation_matrix(node).tolist()),
        "blend": lambda node, a, b: a + (b * (1 - a[3]) if node["mode"] == "over" else b),
        "premult": lambda _, image: image.premultiply(max_alpha=1),
        # Its own drops alphas below 0.01.
        "unpremult": lambda _, image: (image[:3] / image[3]).bandjoin(image[3]),
    }
    times, image = in_memory(trial, lambda: evaluate(trial.workload, operations).copy_memory())
    return Result(times, image.numpy(), ".".join(str(vips.version(i)) for i in range(3)))


def oiiotool_words(trial: Trial) -> list[str]:
    def read(node: Node) -> list[str]:
        opaque = ["--ch", "R,G,B,A=1.0"] if node["file"].codec == "dpx" and not node["file"].backing else []
        return [str(trial.footage / node["file"].pattern()), *opaque]

    def blur(node: Node, image: list[str]) -> list[str]:
        """One axis at a time. --blur is a 2-D convolution, and cuts its Gaussian at two sigmas."""
        radius, weights = node["radius"], gaussian(node["radius"])
        for shape, origin in (((1, -1, 1), (-radius, 0)), ((-1, 1, 1), (0, -radius))):
            kernel = trial.scratch / f"kernel{origin[0]}{origin[1]}.exr"
            footage.save(kernel, weights.reshape(shape), origin, (1, 1), "float")
            image = [*image, str(kernel), "--convolve"]
        return image

    def grade(node: Node, image: list[str]) -> list[str]:
        slope, offset, power = (",".join(map(str, term)) for term in grade_terms(node))
        return [*image, "--mulc", slope, *(["--addc", offset] if "lift" in node else []), "--powc", power]

    def push(node: Node, *inputs: list[str]) -> list[str]:
        """The words that push a node's result. One that is used twice is made once, and labeled."""
        made: list[str] = operations[node["type"]](node, *inputs)
        if not any(trial.workload.nodes[name] is node for name in trial.workload.shared):
            return made
        label = f"shared{len(words)}"
        words.extend([*made, "--label", label, "--pop"])
        return [label]

    words: list[str] = []
    operations: dict[str, Any] = {
        "read": read,
        "layer": lambda node, image: [*image, "--ch", ",".join(f"{c}={node['pick']}.{c}" for c in "RGB")],
        "blur": blur,
        "grade": grade,
        "exposure": lambda node, image: [*image, "--mulc", ",".join([str(2 ** node["stops"])] * 3 + ["1"])],
        "saturation": lambda node, image: [*image, "--saturate", str(node["saturation"])],
        "blend": lambda node, a, b: [*a, *b, f"--{node['mode']}"],
        "premult": lambda _, image: [*image, "--premult"],
        "unpremult": lambda _, image: [*image, "--unpremult"],
    }
    result = evaluate(trial.workload, dict.fromkeys(operations, push))
    codec = trial.workload.codec
    stored = ["--ch", "R,G,B", "-d", "uint10"] if codec == "dpx" else ["-d", "half", "--compression", codec]
    return [*words, *result, *stored, "-o", str(trial.output)]


def oiiotool(folder: Path, options: list[str], trial: Trial) -> Result:
    tool, frames = program("oiiotool", folder), f"{trial.frames[0]}-{trial.frames[-1]}"
    command = [tool, *options, "--frames", frames, *oiiotool_words(trial)]
    result = disk_to_disk(trial, lambda: clock(lambda: execute(*command)))
    result.version = execute(tool, "--version").strip()
    return result


def oiiotool_processes(trial: Trial) -> Result:
    """A process with one thread for each core, which on many cores beats --parallel-frames."""
    tool, words = program("oiiotool", WHEEL), oiiotool_words(trial)

    def frame(number: int) -> str:
        return execute(tool, "--threads", 1, "--frames", number, *words)

    with ThreadPoolExecutor(CORES) as pool:
        result = disk_to_disk(trial, lambda: clock(lambda: list(pool.map(frame, trial.frames))))
    result.version = execute(tool, "--version").strip()
    return result


def blender(trial: Trial) -> Result:
    """Without its start-up. Its blur weighs the border otherwise."""
    tool, steps = program("blender", Path("/usr/bin")), []
    margin = sum(node.get("radius", 0) for node in trial.workload.nodes.values())
    if trial.workload.codec != "zip":
        raise Skip("its script writes only ZIP")
    if trial.workload.windowed or 2 * margin >= min(trial.size):
        raise Skip("it has no data windows" if trial.workload.windowed else "the frame is all border")

    def step(kind: str, *inputs: int, **settings: Any) -> int:
        steps.append({"kind": kind, "inputs": inputs, **settings})
        return len(steps) - 1

    def blend(node: Node, a: int, b: int) -> int:
        if node["mode"] != "over":
            raise Skip(f"it has no {node['mode']}")
        return step("over", b, a)

    operations: dict[str, Any] = {
        "read": lambda node: step("read", file=str(node["file"].file(trial.footage, trial.frames[0]))),
        "blur": lambda node, image: step("blur", image, radius=node["radius"]),
        "grade": lambda node, image: step("grade", image, terms=grade_terms(node)),
        "blend": blend,
    }
    evaluate(trial.workload, operations)
    job = {
        "steps": steps,
        "size": trial.size,
        "frames": list(trial.frames),
        "output": str(trial.output).replace("%04d", "####"),
    }
    script = Path(__file__).with_name("in_blender.py")
    options = ["--background", "--factory-startup", "--python-exit-code", 1]
    command = [tool, *options, "--python", script, "--", json.dumps(job)]
    result = disk_to_disk(trial, lambda: float(execute(*command).split("milliseconds: ")[1].split()[0]))
    result.version = execute(tool, "--version").split()[1]
    result.margin = margin
    return result


PEERS = [
    Peer("copy", "memory", copy_limit),
    Peer("opencv", "memory", opencv),
    Peer("libvips", "memory", libvips),
    Peer("oiiotool", "disk", functools.partial(oiiotool, WHEEL, ["--parallel-frames"])),
    Peer("oiiotool-processes", "disk", oiiotool_processes),
    Peer("system-oiiotool", "disk", functools.partial(oiiotool, Path("/usr/bin"), [])),
    Peer("blender", "disk", blender),
]
