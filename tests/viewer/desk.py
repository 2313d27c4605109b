"""A virtual screen with the viewer on it, and a hand on its keyboard and mouse."""

import os
import struct
import subprocess
from contextlib import contextmanager

import numpy as np

from support.harness import BUILD, environment, wait_until

WIDTH, HEIGHT = 1440, 860


class Desk:
    def __init__(self, folder, display):
        self.folder, self.env = folder, environment(DISPLAY=display, WAYLAND_DISPLAY=None)

    def hand(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.env, check=True, capture_output=True, text=True, timeout=60
        ).stdout.strip()

    def keys(self, *names):
        self.hand("key", *names)

    def click(self, x, y):
        self.hand("mousemove", x, y, "click", 1)

    @property
    def window(self):
        return self.hand("search", "--name", "Prism$")

    def wait_for_title(self, start):
        wait_until(lambda: self.hand("getwindowname", self.window).startswith(start), start)

    def screen(self):
        """RGB codes. The server keeps its screen in a file, as XWD."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", data)
        pixels = np.frombuffer(data, np.uint8, WIDTH * HEIGHT * 4, header[0] + 12 * header[19])
        return pixels.reshape(HEIGHT, WIDTH, 4)[..., 2::-1].astype(int)

    def middle(self, width, height):
        x, y = (WIDTH - width) // 2, (HEIGHT - height) // 2
        return self.screen()[y : y + height, x : x + width]

    def wait_for_picture(self, codes):
        """In the middle of the screen, within a code."""
        wait_until(lambda: np.abs(self.middle(*codes.shape[1::-1]) - codes).max() <= 1, "the picture")

    def said(self):
        return (self.folder / "said").read_text().splitlines()

    def runs(self):
        """The names of the nodes that ran, for each picture so far."""
        return [line.split("ran:")[1].split() for line in self.said() if " ran:" in line]

    @contextmanager
    def viewing(self, *arguments):
        """The viewer must end by Ctrl+Q with nothing to complain of: no validation message, and no leak."""
        command = [BUILD / "prism", "view", "--verbose", *map(str, arguments)]
        with open(self.folder / "said", "w") as out, open(self.folder / "complaints", "w") as complaints:
            viewer = subprocess.Popen(command, env=self.env, stdout=out, stderr=complaints)
        try:
            wait_until(lambda: self.said() or viewer.poll() is not None, "the first picture")
            assert viewer.poll() is None, (self.folder / "complaints").read_text()
            self.hand("search", "--sync", "--name", " - [^ ]+ - [0-9]+ - Prism$")  # its nodes are drawn
            self.hand("mousemove", 20, 100)  # with no window manager, the keyboard follows the mouse
            yield viewer
            self.keys("ctrl+q")
            assert (viewer.wait(60), (self.folder / "complaints").read_text()) == (0, "")
        finally:
            viewer.kill()
            viewer.wait()


@contextmanager
def virtual_desk(folder):
    ours, theirs = os.pipe()
    screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder, "-nocursor"]
    command = ["Xvfb", "-displayfd", str(theirs), "-nolisten", "tcp", "-noreset", *screen]
    with subprocess.Popen(command, pass_fds=[theirs], stderr=subprocess.DEVNULL) as server:
        os.close(theirs)
        try:
            with open(ours) as answer:
                yield Desk(folder, f":{answer.readline().strip()}")
        finally:
            server.terminate()
