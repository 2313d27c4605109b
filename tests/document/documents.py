"""Calls the document's C functions through driver.c, and reads comps with PyYAML as the judge."""

import os
import subprocess
from contextlib import contextmanager

import yaml

from support import harness


class RefusedError(Exception):
    """Its text is the status, a space and the message."""


class Document:
    """`document.set("warm", "gain", "2")` calls prDocumentSet, and so on."""

    def __init__(self, process):
        self.process = process

    def __getattr__(self, name):
        return lambda *arguments: self.call(name, *arguments)

    def call(self, *words):
        words = [os.fsencode(it or "") for it in (*words, None, None, None)][:4]
        self.process.stdin.write(b"\0".join(words) + b"\0")
        self.process.stdin.flush()
        answer = b""
        while not answer.endswith(b"\0"):
            more = self.process.stdout.read1()
            assert more, "the driver has died"
            answer += more
        text = answer[:-1].decode(errors="replace")
        if not text.startswith("0 "):
            raise RefusedError(text)
        return text[2:]

    def facts(self, path=None):
        """The document's graph, or that of a file, as {(node, key): text}."""
        lines = (self.load(path) if path else self.graph()).split("\n")
        return {tuple(it.split("\t")[:2]): it.split("\t", 2)[2] for it in lines if it.count("\t") >= 2}


@contextmanager
def driven():
    program = harness.BUILD / "tests/document/document_driver"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program], env=harness.environment(), **pipes) as process:
        yield Document(process)
    assert process.returncode == 0


def plain(node):
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag.endswith(":null") else node.value
    if isinstance(node, yaml.SequenceNode):
        return [plain(it) for it in node.value]
    entries = {key.value: plain(value) for key, value in node.value}
    merged = entries.pop("<<", [])
    for other in merged if isinstance(merged, list) else [merged]:
        entries |= {key: value for key, value in other.items() if key not in entries}
    return entries


def values_of(text):
    """What a comp holds, with every scalar as its text, and with aliases and << resolved."""
    return plain(yaml.compose(text, yaml.CSafeLoader))
