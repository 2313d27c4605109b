"""Comp files typed as text, as users type them."""

import json
from textwrap import dedent

from support.harness import prism
from support.picture import load

SOURCE = "plate: {type: constant, color: [0.25, 0.5, 0.125, 1]}"
OUT = "out: {type: write, in: it, file: out.exr, depth: float}"


def comp(*nodes, top="prism: 1"):
    """A comp of 2x2 pixels. `top` starts on line 1; if it is one line, `nodes` start on line 5."""
    return f"{top}\nsize: [2, 2]\nnodes:\n" + "".join(f"  {line}\n" for line in (SOURCE, *nodes))


def save(folder, text, name="c.yaml"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
    return path


def check(folder, text, *arguments, **options):
    """What `prism check --json` says of `text`, as c.yaml in the current folder."""
    save(folder, text)
    return json.loads(prism("check", "c.yaml", "--json", *arguments, cwd=folder, **options).stdout)


def refusal(folder, text, *arguments, status=2, **options):
    """The one line with which a render is refused, having written nothing."""
    save(folder, text)
    before = set(folder.rglob("*"))
    done = prism("render", "c.yaml", "--backend=cpu", *arguments, status=status, cwd=folder, **options)
    assert set(folder.rglob("*")) == before
    assert done.stdout == "" and done.stderr.startswith("prism: ") and done.stderr.count("\n") == 1, (
        done.stderr
    )
    return done.stderr.removeprefix("prism: ").rstrip("\n")


def color(path):
    return load(path).pixels[0, 0].tolist()


def rendered(folder, text, *arguments, **options):
    """The colour that a comp writes to out.exr."""
    save(folder, text)
    prism("render", "c.yaml", "--backend=cpu", "--set=precision=float", *arguments, cwd=folder, **options)
    return color(folder / "out.exr")
