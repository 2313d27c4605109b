"""Imports Prism, OpenImageIO and OpenColorIO in the given order, and then uses all three.

Usage: beside_wheels.py CONFIG VIEW MODULE...
It renders comp.json, and writes the same picture again as theirs.exr, by way of the other two.
"""

import importlib
import sys

for name in sys.argv[3:]:
    importlib.import_module(name)
prism, oiio, ocio = (sys.modules[name] for name in ("prism", "OpenImageIO", "PyOpenColorIO"))

with prism.Renderer("cpu") as renderer:
    renderer.render(prism.Comp.load("comp.json"))

config = ocio.Config.CreateFromFile(sys.argv[1])
pixels = oiio.ImageBuf("plate.exr").get_pixels("float")
display = "sRGB - Display"
processor = config.getProcessor("ACEScg", display, sys.argv[2], ocio.TRANSFORM_DIR_FORWARD)
processor.getDefaultCPUProcessor().applyRGBA(pixels)
assert oiio.ImageBuf(pixels).write("theirs.exr")
