"""A pytest plugin that loads the build's own libstdc++ before any test imports NumPy.

A process holds one libstdc++.so.6, the first that is asked for. NumPy would bring in the host's, which is too
old for the conda-forge build of libprism that tests/python loads later.
"""

import ctypes
import os
from pathlib import Path

root = Path(__file__).resolve().parents[2]
cache = Path(os.environ.get("PRISM_BUILD", root / "build")) / "CMakeCache.txt"
if cache.exists() and "cmake/Conda.cmake" in cache.read_text(encoding="utf-8"):
    ctypes.CDLL(str(root / "build/conda/build/lib/libstdc++.so.6"))
