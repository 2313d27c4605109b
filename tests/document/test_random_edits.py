"""Seeded random edits on every example, in every spelling. A model in Python says what each should give."""

import copy
import json
import os
import random
import re
import shutil

import pytest

from document.documents import RefusedError, values_of
from document.spellings import SPELLINGS
from support import harness
from support.node_tables import tables

COMPS = sorted([*harness.ROOT.glob("examples/**/*.yaml"), *harness.ROOT.glob("tests/comp/samples/*.yaml")])
SEEDS = int(os.environ.get("PRISM_SEEDS", "1"))
NAMES = ["new", "a-b", "frame", "010", "null", "é 🎈", "it's: #1", "$5", "- x", "Plate"]
TEXTS = ["plain", "", "null", "two\nlines\n", " #no comment", 'a "b" \\c', "é\u2028🎈", "[x]", "//a", "1.50"]


def ports(node):
    if node["type"] == "include":
        return set(node) - {"type", "file", "vars", "bypass"}
    keys = tables()[node["type"]]["properties"]
    named = {it for it in set(node) - {"type"} if "definitions/input" in str(keys[it])}
    return named | ({"layers"} & set(node) if node["type"] == "write" else set())


def places(value):
    """Every (list or map, index or key, path) inside a value."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key, f'"{key}"' if "." in str(key) else str(key)
        if isinstance(item, dict | list):
            path = f'"{key}"' if "." in str(key) else key
            yield from ((owner, at, f"{path}.{rest}") for owner, at, rest in places(item))


def link_to(name):
    quoted = "'" + name.replace("'", "''").replace("$", "$$") + "'"
    return f"{name if re.fullmatch(r'[A-Za-z_][A-Za-z_0-9]*', name) else quoted}.mix"


class Editor:
    """Each edit goes to the document first, so one that is refused leaves the model alone too."""

    def __init__(self, document, model, seed):
        self.document, self.model, self.random = document, model, random.Random(seed)

    @property
    def nodes(self):
        return self.model["nodes"]

    def node(self):
        return self.random.choice(sorted(self.nodes))

    def number(self):
        return f"{self.random.randrange(1, 99) / 100:.2f}1"

    def value(self, depth=0):
        kind, count = self.random.randrange(5 if depth < 3 else 3), self.random.choice([0, 1, 2, 5])
        if kind < 3:
            return self.random.choice([*TEXTS, None]) if kind else self.number()
        items = [self.value(depth + 1) for _ in range(count)]
        return items if kind == 3 else dict(zip(self.random.sample(NAMES, count), items, strict=True))

    def place(self):
        """Inside a parameter, or in data that no table checks."""
        if self.random.random() < 0.3 and (found := [it for it in places(self.model) if it[2][:2] == "x-"]):
            return None, *self.random.choice(found)
        name = self.node()
        found = [
            it
            for it in places(self.nodes[name])
            if it[2].split(".")[0] not in {"type", *ports(self.nodes[name])}
        ]
        return name, *self.random.choice(found or [(self.nodes[name], "bypass", "bypass")])

    def change(self):
        name, owner, key, path = self.place()
        animated = {"keys": {"1001": self.number(), "1020.5": self.number()}}
        choices = [self.number(), self.number(), animated, {"expr": "frame / 2000"}, self.value()]
        value = self.random.choice(choices) if name else self.value()
        if not path.startswith("x-layout") or path.count(".") > 1:
            self.document.set(name, path, json.dumps(value))
            owner[key] = value

    def unset(self):
        name, owner, key, path = self.place()
        self.document.set(name, path, None)
        if isinstance(owner, list) or key in owner:
            del owner[key]

    def insert(self):
        name, owner, key, path = self.place()
        outer = path.removesuffix(f'"{key}"').removesuffix(str(key))
        if isinstance(owner, list):
            index, item = self.random.randrange(len(owner) + 1), copy.deepcopy(owner[key])
            self.document.set(name, f"{outer}+{index}", json.dumps(item))
            owner.insert(index, item)
        elif outer.count(".") != 1 or not outer.startswith("x-layout"):
            new = str(self.random.randrange(990, 1060)) if outer else self.random.choice(["mix", "x-notes"])
            value = self.number() if name else self.value()
            self.document.set(name, outer + new, json.dumps(value))
            owner[new] = value

    def move(self):
        name, position = self.node(), [self.number(), self.number()]
        self.document.set(None, f"x-layout.nodes.{name}", json.dumps(position))
        self.model.setdefault("x-layout", {}).setdefault("nodes", {})[name] = position

    def add(self):
        body = {"type": "grade", "in": self.node().replace("$", "$$"), "gain": [self.number()] * 3}
        self.nodes[self.document.add(self.random.choice([None, *NAMES]), json.dumps(body))] = body

    def connect(self):
        source, reader = self.node(), self.node()
        if isinstance(self.nodes[reader].get("in"), str):
            self.document.connect(source, reader, "in")
            self.nodes[reader]["in"] = source.replace("$", "$$")

    def link(self):
        name, value = self.node(), {"expr": f"0.5 * ({link_to(self.node())})"}
        self.document.set(name, "mix", json.dumps(value))
        self.nodes[name]["mix"] = value

    def follow(self, owner, key, old, new):
        """Renames or removes a node's name on a port."""
        value = owner[key]
        if isinstance(value, dict) and isinstance(value.get("in"), str) and key != "layers":
            self.follow(value, "in", old, new)
            value = value if "in" in value else None
        elif isinstance(value, dict | list) and value:
            for inner in reversed(list(value) if isinstance(value, dict) else range(len(value))):
                self.follow(value, inner, old, new)
            value = value or None
        elif value == old.replace("$", "$$"):
            value = new and new.replace("$", "$$")
        owner[key] = value
        if value is None:
            del owner[key]

    def rename(self, removes=False):
        old, new = self.node(), None if removes else self.random.choice(NAMES)
        if old == new or len(self.nodes) < 2:
            return
        self.document.rename(old, new) if new else self.document.remove(old)
        for node in self.nodes.values():
            for port in ports(node):
                self.follow(node, port, old, new)
        for owner, key, _ in places(self.model):
            if new and key == "expr" and isinstance(owner[key], str):
                owner[key] = owner[key].replace(f"({link_to(old)})", f"({link_to(new)})")
        if "output" in self.model:
            self.follow(self.model, "output", old, new)
        for listing in (self.nodes, self.model.get("x-layout", {}).get("nodes", {})):
            listing.pop(new, None)
            if old in listing:
                listing[new] = listing.pop(old)
                listing.pop(None, None)

    def remove(self):
        self.rename(removes=True)

    def edit(self):
        kinds = [self.change] * 3 + [self.unset, self.insert] * 2
        try:
            self.random.choice(
                [*kinds, self.move, self.add, self.connect, self.link, self.rename, self.remove]
            )()
        except RefusedError as error:
            assert str(error)[:2] in ("2 ", "5 "), error  # a wrong value or a cycle


def comments_outside(text):
    return re.findall(r"(?m)^#.*?(?=\r|$)", text)


def without_messages(facts):
    return {key: key[1] == "problem" or text for key, text in facts.items()}


def check_saved(document, path, model, facts):
    document.save()
    assert values_of(path.read_bytes()) == model
    assert without_messages(document.facts()) == without_messages(facts)
    if any(key == "problem" for _, key in facts):
        with pytest.raises(RefusedError):
            document.load(path)
    else:
        assert document.facts(path) == facts


def edit_and_undo(document, path, seed):
    states = [path.read_bytes()]
    document.open(path)
    editor, first = Editor(document, values_of(states[0]), seed), document.text()
    for _ in range(5):
        document.begin()
        for _ in range(editor.random.choice([1, 3, 8])):
            editor.edit()
        facts = document.facts()  # from the edited values, before there is a text of them
        document.end()
        check_saved(document, path, editor.model, facts)
        if path.read_bytes() != states[-1]:
            states.append(path.read_bytes())
    text = document.text()
    assert comments_outside(text)[:1] == comments_outside(first)[:1]
    assert set(re.findall(r"\r\n|\r|\n", text)) <= set(re.findall(r"\r\n|\r|\n", first))
    if first.lstrip().startswith('{"') or re.match(r'\{\n\s+"', first):
        json.loads(text)
    for step, wanted in [*(("undo", it) for it in states[-2::-1]), *(("redo", it) for it in states[1:])]:
        document.call(step)
        assert document.text() == wanted.decode("utf-16-le" if wanted[:2] == b"\xff\xfe" else "utf-8")
    for _ in states[1:]:
        document.undo()
    document.save()
    assert path.read_bytes() == states[0]
    return len(states) - 1


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_edits_give_what_they_say_and_undo_to_the_same_bytes(document, tmp_path, spelling):
    steps = 0
    for comp in COMPS:
        folder = tmp_path / comp.parent.name
        shutil.copytree(
            comp.parent, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("footage", "out")
        )
        path = folder / f"edited {comp.name}"
        path.write_bytes(SPELLINGS[spelling](comp.read_text(encoding="utf-8")))
        document.open(folder / comp.name)
        facts = without_messages(document.facts())
        document.open(path)
        assert without_messages(document.facts()) == facts, "the spelling is of another comp"
        for seed in range(SEEDS):
            print(comp.name, seed)
            steps += edit_and_undo(document, path, f"{comp.name} {spelling} {seed}")
    assert steps > 3 * len(COMPS) * SEEDS  # most edits are not refused
