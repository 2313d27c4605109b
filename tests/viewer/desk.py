"""A virtual screen with the editor on it, and a hand on its keyboard and mouse.

The editor says where its controls are, and how many keys and buttons it has answered, in the file that
PRISM_VIEW_MAP names. So the hand aims by name, and waits for each answer however busy the machine is.
"""

import os
import struct
import subprocess
from contextlib import contextmanager

import numpy as np

from support.harness import BUILD, environment, wait_until

WIDTH, HEIGHT = 1440, 860
KEY_GAP = 6  # milliseconds: GLFW takes two presses of a key with the same timestamp for one


class Desk:
    def __init__(self, folder, size=(WIDTH, HEIGHT), **variables):
        self.folder, self.size = folder, size
        self.env = environment(PRISM_VIEW_MAP=folder / "map", XDG_STATE_HOME=folder / "state", **variables)

    def map(self):
        """The numbers after each name: a box, or for "counts" the drawings and the presses."""
        path = self.folder / "map"
        lines = path.read_text(errors="replace").splitlines() if path.exists() else []
        return {name: [*map(float, rest.split())] for name, rest in (it.rsplit("\t", 1) for it in lines)}

    def box(self, name):
        found = []
        wait_until(lambda: found.append(self.map().get(name)) or found[-1], f"'{name}' in the window")
        return found[-1]

    def at(self, place):
        """The middle of a control, or a place as it is."""
        if not isinstance(place, str):
            return round(place[0]), round(place[1])
        x0, y0, x1, y1 = self.box(place)
        return round((x0 + x1) / 2), round((y0 + y1) / 2)

    def beside(self, name, x, y):
        return self.at(np.add(self.at(name), (x, y)))

    def pixel(self, x, y, width):
        """Where a point of the picture, which is `width` pixels wide, lies on the screen."""
        x0, y0, x1, _ = self.box("display window")
        return self.at((x0 + x * (x1 - x0) / width, y0 + y * (x1 - x0) / width))

    def hand(self, *words, presses=0):
        """Waits until the editor has answered `presses`: a key is one, and a click two."""
        before = self.box("counts")[1] if presses else 0
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(command, env=self.env, check=True, capture_output=True, text=True, timeout=60)
        if presses:
            wait_until(lambda: self.box("counts")[1] >= before + presses, f"an answer to {words}")
        return done.stdout.strip()

    def keys(self, *names):
        self.hand("key", "--delay", KEY_GAP, *names, presses=len(names))

    def type(self, text):
        """And then Enter."""
        self.hand("type", "--delay", KEY_GAP, "--", text + "\r", presses=len(text) + 1)

    def point(self, place):
        self.hand("mousemove", *self.at(place))

    def click(self, place, button=1, holding=None):
        self.drag(place, button=button, holding=holding)

    def drag(self, start, *through, button=1, holding=None):
        moves = [word for place in through for word in ("mousemove", *self.at(place))]
        down, up = (["keydown", holding], ["keyup", holding]) if holding else ([], [])
        press = ["mousemove", *self.at(start), *down, "mousedown", button]
        self.hand(*press, *moves, "mouseup", button, *up, presses=2)

    def fill(self, field, text):
        self.click(field)
        self.type(text)

    def add(self, search, place="graph"):
        self.point(place)
        self.keys("Tab")
        self.type(search)

    def save(self):
        self.keys("ctrl+s")
        assert not self.title().startswith("*"), self.said()[-1]

    @property
    def window(self):
        return self.hand("search", "--name", "Prism$")

    def title(self):
        return self.hand("getwindowname", self.window)

    def wait_for_title(self, start):
        wait_until(lambda: self.title().startswith(start), start)

    def screen(self):
        """RGB codes. The server keeps its screen in a file, as XWD."""
        data, (width, height) = (self.folder / "Xvfb_screen0").read_bytes(), self.size
        header = struct.unpack_from(">25I", data)
        pixels = np.frombuffer(data, np.uint8, width * height * 4, header[0] + 12 * header[19])
        return pixels.reshape(height, width, 4)[..., 2::-1].astype(int)

    def middle(self, width, height):
        x, y = (WIDTH - width) // 2, (HEIGHT - height) // 2
        return self.screen()[y : y + height, x : x + width]

    def show_only_the_picture(self):
        """At 1:1. Over the node graph, these keys would mean something else."""
        self.point((20, 100))
        self.keys("Tab", "1")

    def wait_for_picture(self, codes):
        """In the middle of the screen, within a code."""
        wait_until(lambda: np.abs(self.middle(*codes.shape[1::-1]) - codes).max() <= 1, "the picture")

    def said(self):
        return (self.folder / "said").read_text().splitlines()

    def wait_to_hear(self, words):
        wait_until(lambda: any(words in line for line in self.said()), words)

    def runs(self):
        """The names of the nodes that ran, for each picture so far."""
        return [line.split("ran:")[1].split() for line in self.said() if " ran:" in line]

    @contextmanager
    def running(self, *arguments, cwd=None):
        """Starts the editor, waits for its first picture if it has nodes, and kills it at the end."""
        (self.folder / "map").unlink(missing_ok=True)
        command = [BUILD / "prism", "view", "--verbose", *map(str, arguments)]
        with open(self.folder / "said", "w") as out, open(self.folder / "complaints", "w") as complaints:
            editor = subprocess.Popen(command, env=self.env, stdout=out, stderr=complaints, cwd=cwd)
        ready = {"up to date", "failure"} if arguments else {"counts"}
        try:
            wait_until(lambda: ready & self.map().keys() or editor.poll() is not None, "the first picture")
            assert editor.poll() is None, (self.folder / "complaints").read_text()
            if "DISPLAY" in self.env:
                self.point((20, 100))  # with no window manager, the keyboard follows the mouse
            yield editor
        finally:
            editor.kill()
            editor.wait()

    @contextmanager
    def viewing(self, *arguments, cwd=None):
        """The editor must end by Ctrl+Q with nothing to complain of: no validation message, and no leak."""
        with self.running(*arguments, cwd=cwd) as editor:
            yield editor
            self.hand("key", "ctrl+q")
            assert (editor.wait(60), (self.folder / "complaints").read_text()) == (0, "")


@contextmanager
def virtual_desk(folder, size=(WIDTH, HEIGHT)):
    ours, theirs = os.pipe()
    screen = ["-screen", "0", f"{size[0]}x{size[1]}x24", "-fbdir", folder, "-nocursor"]
    command = ["Xvfb", "-displayfd", str(theirs), "-nolisten", "tcp", "-noreset", "-r", *screen]
    with subprocess.Popen(command, pass_fds=[theirs], stderr=subprocess.DEVNULL) as server:
        os.close(theirs)
        try:
            with open(ours) as answer:
                yield Desk(folder, size, DISPLAY=f":{answer.readline().strip()}", WAYLAND_DISPLAY=None)
        finally:
            server.terminate()
