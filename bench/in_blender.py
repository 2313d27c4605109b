"""Run by Blender 3: builds the compositor tree that its last argument describes, and times its frames."""

import json
import sys
import time
from typing import Any

import bpy  # type: ignore[import-not-found]


def add_step(tree: Any, step: Any, frame_count: int) -> tuple[Any, list[Any]]:
    """Gives the node and its image inputs."""
    if step["kind"] == "read":
        node = tree.nodes.new("CompositorNodeImage")
        node.image = bpy.data.images.load(step["file"])
        node.image.source = "SEQUENCE"
        node.frame_duration = frame_count
        return node, []
    if step["kind"] == "blur":
        node = tree.nodes.new("CompositorNodeBlur")
        node.filter_type = "GAUSS"
        node.size_x = node.size_y = step["radius"]
        return node, node.inputs[:1]
    if step["kind"] == "grade":
        node = tree.nodes.new("CompositorNodeColorBalance")
        node.correction_method = "OFFSET_POWER_SLOPE"
        node.slope, node.offset, node.power = (term[:3] for term in step["terms"])
    else:
        node = tree.nodes.new("CompositorNodeAlphaOver")
    return node, node.inputs[1:]


def main() -> None:
    job, scene = json.loads(sys.argv[-1]), bpy.context.scene
    scene.use_nodes = True
    tree, nodes = scene.node_tree, list[Any]()
    tree.nodes.clear()
    for step in job["steps"]:
        node, sockets = add_step(tree, step, len(job["frames"]))
        for source, socket in zip(step["inputs"], sockets, strict=True):
            tree.links.new(nodes[source].outputs[0], socket)
        nodes.append(node)
    tree.links.new(nodes[-1].outputs[0], tree.nodes.new("CompositorNodeComposite").inputs[0])

    scene.frame_start, scene.frame_end = job["frames"][0], job["frames"][-1]
    scene.render.resolution_x, scene.render.resolution_y = job["size"]
    scene.render.filepath = job["output"]
    settings = scene.render.image_settings
    settings.file_format = "OPEN_EXR"
    settings.color_mode, settings.color_depth, settings.exr_codec = "RGBA", "16", "ZIP"
    start = time.perf_counter()
    bpy.ops.render.render(animation=True)
    print(f"milliseconds: {(time.perf_counter() - start) * 1e3}")


main()
