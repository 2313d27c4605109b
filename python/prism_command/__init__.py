"""The `prism` command that pip installs. It hands over to the program inside the `prism` package.

This is a package of its own so that starting it loads neither NumPy nor the library.
"""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), os.pardir, "prism", "prism")
    # Python ignores these two signals, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["prism", *sys.argv[1:]])
