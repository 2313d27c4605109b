"""The stated limits: a comp at one loads, and a comp past one is refused by name."""

import pytest

from support.comps import OUT, check, comp, refusal, save


def chain(count):
    """With the source and the output, `count` nodes."""
    grades = [f"n{i}: {{type: grade, in: {f'n{i - 1}' if i else 'plate'}}}" for i in range(count - 3)]
    return comp(*grades, f"it: {{type: grade, in: n{count - 4}}}", OUT)


def sound(top):
    return comp("it: {type: grade, in: plate}", OUT, top=top)


def nested(depth):
    return sound("x-a: " + "[" * (depth - 1) + "]" * (depth - 1))


def of_bytes(count):
    return sound("#" * (count - len(sound(""))))


def variables(value, count):
    """Each is made of the next, for which `value` has a @."""
    lines = [f"  v{i}: " + value.replace("@", f"${{v{i + 1}}}") for i in range(count)]
    return sound("\n".join(["vars:", *lines, f"  v{count}: ab"]))


def formula(text):
    return comp(f"it: {{type: grade, in: plate, gain: {{expr: '{text}'}}}}", OUT)


@pytest.mark.parametrize(
    ("make", "limit", "cause"),
    [
        (of_bytes, 16 << 20, "c.yaml is larger than the limit of 16777216 bytes"),
        (nested, 64, "values are nested deeper than the limit of 64"),
        (chain, 50000, "the comp has more nodes than the limit of 50000"),
        (lambda count: formula("1".ljust(count)), 4096, "longer than the limit of 4096 characters"),
        (lambda depth: formula("-" * (depth - 1) + "1"), 64, "nested more than 64 deep"),
    ],
)
def test_a_limit_is_where_it_is_stated(tmp_path, make, limit, cause):
    assert check(tmp_path, make(limit))["ok"]
    assert refusal(tmp_path, make(limit + 1)).endswith(cause)


ALIASES = "x-0: &a0 [1, 1]\n" + "".join(f"x-{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(50))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100000, "values are nested deeper than the limit of 64"),
        (ALIASES, "the comp is larger than the limit of 256 MiB"),
        (variables("'@@'", 20), "the text is longer than the limit of 1048576 bytes"),
        (variables("'@'", 1000), "variables are nested deeper than the limit of 64"),
        (sound("frames: 1-20000000"), "is longer than the limit of 10000000 frames"),
    ],
    ids=["brackets", "aliases", "doubling text", "chain of variables", "frames"],
)
def test_what_would_take_for_ever_is_refused(tmp_path, text, cause):
    assert refusal(tmp_path, text).endswith(cause)


def test_includes_nest_64_deep(tmp_path):
    for depth in range(1, 65):
        save(tmp_path, f"output: a\nnodes: {{a: {{type: include, file: {depth + 1}.yaml}}}}", f"{depth}.yaml")
    save(tmp_path, "output: a\nnodes: {a: {type: constant}}", "65.yaml")
    assert check(tmp_path, comp("it: {type: include, file: 2.yaml}", OUT))["ok"]
    message = refusal(tmp_path, comp("it: {type: include, file: 1.yaml}", OUT))
    assert message.endswith("includes are nested deeper than the limit of 64")


def test_errors_stop_at_a_hundred(tmp_path):
    assert len(check(tmp_path, comp(*(f"n{i}: wrong" for i in range(500))), status=2)["errors"]) == 100
