"""A pytest plugin that loads the build's own libstdc++ and HarfBuzz before any test can load the host's.

A process holds one library of each name, the first that is asked for. NumPy would bring in the host's
libstdc++, and OpenImageIO's text its HarfBuzz. Both are too old for the conda-forge build of libprism that
tests/python loads later.
"""

import ctypes
import os
from pathlib import Path

root = Path(__file__).resolve().parents[2]
cache = Path(os.environ.get("PRISM_BUILD", root / "build")) / "CMakeCache.txt"
if cache.exists() and "cmake/Conda.cmake" in cache.read_text(encoding="utf-8"):
    for name in ("libstdc++.so.6", "libharfbuzz.so.0"):
        ctypes.CDLL(str(root / "build/conda/build/lib" / name))
