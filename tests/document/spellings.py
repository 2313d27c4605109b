"""Other ways to type the same comp. Each takes its text, and gives the bytes of a file."""

import json
import re

import yaml

from document.documents import values_of


class Dumper(yaml.SafeDumper):
    """Writes texts without quotes wherever YAML allows it, as people do."""

    yaml_implicit_resolvers = {}  # noqa: RUF012


Dumper.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("^(null|~|)$"), ["n", "~", ""])
Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)


def dump(values, **options):
    return yaml.dump(values, Dumper=Dumper, sort_keys=False, allow_unicode=True, **options)


def block(text):
    return dump(values_of(text), width=1000)


def shared(value, seen):
    """Equal lists and maps become one object, which PyYAML writes as an anchor and its aliases."""
    if isinstance(value, dict):
        value = {key: shared(it, seen) for key, it in value.items()}
    elif isinstance(value, list):
        value = [shared(it, seen) for it in value]
    return seen.setdefault(repr(value), value)


def anchors(text):
    """Each node merges the first of its type whose keys it has, or else a template that holds the type."""
    values = shared(values_of(text), {})
    templates, firsts = {}, {}
    for name, node in values["nodes"].items():
        base = firsts.get(node["type"])
        if base is None or not set(base[0]) <= set(node):
            template = templates.setdefault(node["type"], {"type": node["type"]})
            base = (template, template)
        own = {key: it for key, it in node.items() if base[0].get(key) != it}
        values["nodes"][name] = {"MERGE": base[1], **own}
        firsts.setdefault(node["type"], (node, values["nodes"][name]))
    return dump({"x-templates": templates, **values}, default_flow_style=None).replace("MERGE", "<<")


def comments(text):
    lines = dump(values_of(text), width=1000, default_flow_style=None).splitlines()
    in_text = False
    for index, line in enumerate(lines):
        in_text = in_text and not re.match(r" {0,4}\S", line)
        if not in_text:
            lines[index] = (
                f"# above {index}\n\n{line}" if index % 3 == 0 else f"{line}   # beside, {index}: ]"
            )
        in_text = in_text or "|" in line[-2:]
    return "%YAML 1.1\n---\n" + "\n".join(lines) + "\n...\n# the end"


def commented_json(text):
    lines = json.dumps(values_of(text), indent=1, ensure_ascii=False).splitlines()
    return "".join(f"{line} # line {index}\n" for index, line in enumerate(lines))


TEXTS = {
    "as_typed": lambda text: text,
    "json": lambda text: re.sub(r'"(-?[1-9]\d*|0\.\d+)"(?!:)', r"\1", json.dumps(values_of(text), indent=4)),
    "json_with_tabs": lambda text: json.dumps(values_of(text), indent="\t"),
    "json_on_one_line": lambda text: json.dumps(values_of(text), separators=(",", ":")),
    "json_with_comments": commented_json,
    "block": block,
    "flow": lambda text: dump(values_of(text), default_flow_style=True),
    "anchors": anchors,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: block(text).replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + block(text).rstrip("\n"),
    "odd_indentation": lambda text: re.sub(r"(?m)^", "   ", dump(values_of(text), indent=7, width=40)),
    "canonical": lambda text: dump(values_of(text), canonical=True).replace('!!null "null"', "null"),
    "comments": comments,
}
SPELLINGS = {name: lambda text, spell=spell: spell(text).encode() for name, spell in TEXTS.items()}
SPELLINGS["utf_16"] = lambda text: text.encode("utf-16")
