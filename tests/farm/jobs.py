"""A render whose every name is awkward, for a farm to run."""

from support.harness import prism
from support.picture import speckle

AWKWARD = "a b'\"$(touch pwned)`touch pwned`\\;&*{{Param.X}} é\n-"
COMP = """prism: 1
frames: 1-12
vars: {label: none, show: {env: SHOW}}
nodes:
  plate: {type: read, file: in.#.exr}
  fade: {type: grade, in: plate, gain: {expr: frame / 12}}
  out: {type: write, in: fade, file: "out/#.exr", metadata: {label: "${label}", show: "${show}"}}
  movie: {type: write, in: fade, file: out/daily.mov}
"""


class Job:
    def __init__(self, root):
        self.folder = root / AWKWARD.replace("\\", "")
        self.folder.mkdir()
        self.comp = "--comp=.yaml"
        (self.folder / self.comp).write_text(COMP)
        for frame in range(1, 13):
            speckle((0, 0, 32, 16), seed=frame).save(self.folder / f"in.{frame}.exr")

    def prism(self, command, *options, env=None):
        words = [command, "--backend=cpu", f"--var=label={AWKWARD}", *options, "--", self.comp]
        return prism(*words, cwd=self.folder, env={"SHOW": AWKWARD} | (env or {})).stdout

    def take_outputs(self):
        outputs = {file.name: file.read_bytes() for file in (self.folder / "out").glob("[!.]*")}
        for name in outputs:
            (self.folder / "out" / name).unlink()
        return outputs

    def assert_as_local(self, *options):
        farmed = self.take_outputs()
        self.prism("render", *options)
        assert farmed == self.take_outputs()
        assert AWKWARD.encode() in farmed["3.exr"] and "daily.mov" in farmed
        assert not list(self.folder.parent.rglob("pwned"))
