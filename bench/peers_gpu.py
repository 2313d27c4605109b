"""The peers that run on a CUDA device. Their inputs are there already, in a type and layout to suit."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from measure import LUMINANCE, Image, Peer, Result, Skip, Trial, evaluate, gaussian, grade_terms, library
from workloads import Node

Planes = list[Any]  # R, G, B and A, each a tensor of halves

WARM_UPS, RUNS = 5, 20


def on_device(
    work: Callable[[], Image], event: Callable[[], Any], between: Callable[[Any, Any], float]
) -> tuple[list[float], Image]:
    """The runs are queued back to back, with an event between each two."""
    events = [event() for _ in range(WARM_UPS + RUNS)]
    for each in events:
        result = work()
        each.record()
    events[-1].synchronize()
    return [between(start, end) for start, end in itertools.pairwise(events[WARM_UPS - 1 :])], result


def cuda_torch() -> Any:
    torch = library("torch")
    if not torch.cuda.is_available():
        raise Skip("it finds no CUDA device")
    torch.backends.cudnn.benchmark = True
    return torch


def torch_times(work: Callable[[], Image]) -> tuple[list[float], Image]:
    event = cuda_torch().cuda.Event
    return on_device(work, lambda: event(enable_timing=True), lambda start, end: start.elapsed_time(end))


def copy_limit(trial: Trial) -> Result:
    """A copy that moves as many bytes as the inputs and the result hold."""
    torch = cuda_torch()
    source, target = (torch.ones(trial.traffic // 8, device="cuda") for _ in range(2))
    return Result(torch_times(lambda: target.copy_(source))[0])


def torch_operations(trial: Trial) -> dict[str, Any]:
    torch, nodes = cuda_torch(), trial.workload.nodes.values()
    functional = torch.nn.functional
    radii = {node["radius"] for node in nodes if node["type"] == "blur"}
    kernels = {radius: torch.from_numpy(np.tile(gaussian(radius), (4, 1))).half().cuda() for radius in radii}

    def blur(node: Node, image: Planes) -> Planes:
        kernel = kernels[node["radius"]]
        padded = functional.pad(torch.stack(image)[None], (node["radius"],) * 4, mode="replicate")
        rows = functional.conv2d(padded, kernel.view(4, 1, 1, -1), groups=4)
        return list(functional.conv2d(rows, kernel.view(4, 1, -1, 1), groups=4)[0].unbind())

    def grade(node: Node, image: Planes) -> Planes:
        terms = zip(image[:3], *grade_terms(node), strict=False)
        return [
            *(torch.rsub(plane, offset, alpha=-slope) ** power for plane, slope, offset, power in terms),
            image[3],
        ]

    def saturation(node: Node, image: Planes) -> Planes:
        gray = (image[0] * LUMINANCE[0]).add(image[1], alpha=LUMINANCE[1]).add(image[2], alpha=LUMINANCE[2])
        return [*(torch.lerp(gray, plane, node["saturation"]) for plane in image[:3]), image[3]]

    def blend(node: Node, a: Planes, b: Planes) -> Planes:
        if node["mode"] == "add":
            return [front + back for front, back in zip(a, b, strict=True)]
        rest = 1 - a[3]
        return [torch.addcmul(front, back, rest) for front, back in zip(a, b, strict=True)]

    def premult(_: Node, image: Planes) -> Planes:
        return [*(plane * image[3] for plane in image[:3]), image[3]]

    def unpremult(_: Node, image: Planes) -> Planes:
        alpha = image[3].clamp_min(2**-24)
        return [*(plane / alpha for plane in image[:3]), image[3]]

    return {each.__name__: each for each in (blur, grade, saturation, blend, premult, unpremult)}


def pytorch(trial: Trial, compiled: bool = False, interleaved: bool = False) -> Result:
    """A plane for each channel is PyTorch's own layout. Interleaved RGBA is that of Prism's textures."""
    torch, frames, operations = cuda_torch(), trial.first_frames(), torch_operations(trial)
    tensors = [torch.from_numpy(pixels).cuda().half() for pixels in frames.values()]
    if not interleaved:
        tensors = [tensor.permute(2, 0, 1).contiguous() for tensor in tensors]

    def render(inputs: list[Any]) -> Any:
        planes = {
            clip: list(it.unbind(2 if interleaved else 0)) for clip, it in zip(frames, inputs, strict=True)
        }
        result = evaluate(trial.workload, operations | {"read": lambda node: planes[node["file"]]})
        return torch.stack(result, 2) if interleaved else result

    work = render
    if compiled:
        # Traced first, so that the compiler meets tensor operations alone, and makes one graph of them.
        torch.compiler.reset()
        traced = library("torch.fx.experimental.proxy_tensor").make_fx(render)(tensors)
        work = torch.compile(traced, dynamic=False)
    times, result = torch_times(lambda: work(tensors))
    pixels = result if interleaved else torch.stack(list(result), 2)
    return Result(times, pixels.float().cpu().numpy(), torch.__version__)


def cupy(trial: Trial) -> Result:
    """In float32, as its filters take no halves. Each per-pixel node is one kernel."""
    cp, ndimage = library("cupy"), library("cupyx.scipy.ndimage")
    frames = {clip: cp.asarray(pixels) for clip, pixels in trial.first_frames().items()}
    grades = [node for node in trial.workload.nodes.values() if node["type"] == "grade"]
    terms = {id(node): [cp.asarray(term, cp.float32) for term in grade_terms(node)] for node in grades}
    grade = cp.ElementwiseKernel("T x, T slope, T lift, T p", "T y", "y = powf(x * slope + lift, p)", "grade")
    over = cp.ElementwiseKernel("T a, T alpha, T b", "T y", "y = a + b * (1 - alpha)", "over")

    def blur(node: Node, image: Any) -> Any:
        sigma = node["radius"] / 3
        return ndimage.gaussian_filter(image, (sigma, sigma, 0), mode="nearest", truncate=3)

    operations: dict[str, Any] = {
        "read": lambda node: frames[node["file"]],
        "blur": blur,
        "grade": lambda node, image: grade(image, *terms[id(node)]),
        "blend": lambda node, a, b: over(a, a[..., 3:], b) if node["mode"] == "over" else a + b,
    }
    times, image = on_device(
        lambda: evaluate(trial.workload, operations), cp.cuda.Event, cp.cuda.get_elapsed_time
    )
    return Result(times, cp.asnumpy(image), cp.__version__)


PEERS = [
    Peer("device-copy", "device", copy_limit),
    Peer("torch", "device", pytorch),
    Peer("torch-compile", "device", functools.partial(pytorch, compiled=True)),
    Peer("torch-compile-rgba", "device", functools.partial(pytorch, compiled=True, interleaved=True)),
    Peer("cupy", "device", cupy),
]
