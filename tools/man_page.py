"""Writes prism(1) from the program's own --help. Usage: man_page.py PROGRAM OUTPUT"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HELP_COLUMN = 26  # as in src/cli/help.c


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" + re.sub(r"`([^`]*)`", r"\\fB\1\\fR", escaped)


def paragraphs(text: str) -> Iterator[str]:
    for paragraph in text.strip("\n").split("\n\n"):
        if paragraph.startswith("  --"):
            for option in re.split(r"\n(?=  --)", paragraph):
                name, _, meaning = option.partition("\n")
                if not meaning:
                    name, meaning = option[:HELP_COLUMN], option[HELP_COLUMN:]
                yield from (".TP", rf"\fB{roff(name.strip())}\fR", roff(meaning.strip()))
        elif paragraph:
            yield ".PP"
            for line in paragraph.splitlines():
                yield from (".EX", roff(line), ".EE") if line.startswith(" ") else (roff(line),)


def page(program: str) -> Iterator[str]:
    def output(*arguments: str) -> str:
        return subprocess.check_output([program, *arguments], encoding="utf-8")

    _, usage, commands, closing = output("--help").split("\n\n", 3)
    yield f'.TH PRISM 1 "" "{output("--version").splitlines()[0]}"'
    yield from (".SH NAME", r"prism \- a node compositor")
    yield from (".SH SYNOPSIS", roff(usage.removeprefix("Usage: ")))
    yield from (".SH DESCRIPTION", *paragraphs(closing.replace("\n", "\n\n")))
    yield ".SH COMMANDS"
    for command in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        usage, rest = output(command, "--help").split("\n\n", 1)
        yield from (f".SS {roff(usage.removeprefix('Usage: '))}", *paragraphs(rest))
    yield from (".SH SEE ALSO", roff("The manual is in share/doc/prism, under the prefix of this page."))


if __name__ == "__main__":
    Path(sys.argv[2]).write_text("\n".join(page(sys.argv[1])) + "\n", encoding="utf-8")
