"""The comp that most of the window's tests open, and what is asked of it."""

import numpy as np
import yaml

from support.harness import prism
from support.picture import load

COMP = """# Ünïcode, comments and   odd spacing stay.
prism: 1
nodes:
  plate: {type: read, file: plate.exr}
  cg:    {type: read, file: cg.exr}
  soft:
    type: blur
    in: cg
    radius:   4   # pixels
  comp:  {type: blend, a: soft, b: plate}
  out:   {type: write, in: comp, file: out.png}
"""


def rendered(comp, *arguments):
    prism("render", comp, "--backend=cpu", *arguments)
    return np.round(load(comp.with_name("out.png")).pixels[..., :3] * 255)


def save_by_rename(path, text):
    path.with_name("swap").write_text(text, encoding="utf-8")
    path.with_name("swap").replace(path)


def read(comp):
    return yaml.safe_load(comp.read_text(encoding="utf-8"))
