"""Prints the public names and signatures of the Python package as JSON, for surface.py."""

import inspect
import json

import prism

SPECIAL_METHODS = {"__getitem__", "__enter__", "__exit__"}


def parameters(function):
    """Each is [name, kind, default]."""
    return [
        [it.name, it.kind.name, None if it.default is it.empty else repr(it.default)]
        for it in inspect.signature(function).parameters.values()
    ]


def class_names(name, value):
    if issubclass(value, Exception):
        return {f"{name} is a {base.__name__}": None for base in value.__mro__[1:-1]}
    members = {*dir(value), *getattr(value, "__dataclass_fields__", ())}
    public = {it: getattr(value, it, None) for it in members if it[0] != "_" or it in SPECIAL_METHODS}
    return {name: parameters(value)} | {
        f"{name}.{key}": parameters(it) if callable(it) else None for key, it in sorted(public.items())
    }


def main():
    names = {}
    for name in [*prism.__all__, "__version__"]:
        value = getattr(prism, name)
        if inspect.isclass(value):
            names |= class_names(name, value)
        else:
            names[name] = parameters(value) if callable(value) else None
    print(json.dumps(names))


if __name__ == "__main__":
    main()
