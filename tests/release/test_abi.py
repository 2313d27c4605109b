"""Today's libraries and headers still hold the binary interface of every release."""

import functools

import pytest

from release import abi
from release.frozen import RELEASES, each_release, recorded
from support.harness import BUILD, ROOT

# These structs may gain fields at their end. Every other one is final.
#
# The library allocates these, and hands them out one at a time.
MADE_BY_THE_LIBRARY = {"PrCheck", "PrFormatInfo", "PrPassContext", "PrProgress", "PrTextureSlot"}
# Callers allocate these, so the old symbols must go on reading only the old size. The programs of each
# release check that, by putting each of them at the very end of the memory that can be read.
TOP_LEVEL_DESCRIPTIONS = {
    *("PrCompDesc", "PrRendererDesc", "PrEvaluateDesc", "PrInputDesc", "PrRenderDesc"),
    *("PrFrameGraphDesc", "PrPassDesc", "PrRhiDeviceDesc", "PrRhiPipelineDesc"),
}


@functools.cache
def then_and_now(release):
    probe = abi.probe_for(release / "include")
    return abi.interface(release / "include", probe), abi.interface(ROOT / "include", probe)


@each_release
@pytest.mark.parametrize("library", abi.LIBRARIES)
def test_a_library_keeps_its_soname_and_its_symbols(release, library):
    promised = recorded(release, "libraries")[library]
    assert abi.soname(library) == promised["soname"]
    assert (BUILD / promised["soname"]).samefile(BUILD / library)
    assert set(promised["exports"]) - set(abi.exports(library)) == set()


def test_the_libraries_export_what_the_headers_declare_and_no_more():
    """A released symbol needs no declaration, since an inline wrapper may have taken its name."""
    released = {name for it in RELEASES for name in recorded(it, "libraries")["libprism.so"]["exports"]}
    whole = set(abi.exports("libprism.so"))
    assert whole == set(abi.declared_functions(ROOT / "include")) | released
    assert set(abi.exports("libprism_framegraph.so")) <= whole


@each_release
def test_every_function_keeps_its_signature(release):
    then, now = then_and_now(release)
    assert sorted(then.functions) == recorded(release, "libraries")["libprism.so"]["exports"]
    assert now.functions == then.functions


@each_release
@pytest.mark.parametrize("kind", ["constants", "types"])
def test_every_enumerator_macro_alignment_and_typedef_stays(release, kind):
    then, now = (getattr(it, kind) for it in then_and_now(release))
    assert then and {name: now.get(name) for name in then} == then


@each_release
def test_every_struct_keeps_its_layout(release):
    then, now = (it.structs for it in then_and_now(release))
    growing = MADE_BY_THE_LIBRARY | TOP_LEVEL_DESCRIPTIONS
    assert growing <= then.keys()
    for name, old in then.items():
        new, count = now[name], len(old.fields)
        assert new.fields[:count] == old.fields, name
        if name not in growing:
            assert new == old, f"{name} is final: add a function instead"
        if name in TOP_LEVEL_DESCRIPTIONS:
            for added, offset, _ in new.fields[count:]:
                assert offset >= old.size, f"{name}.{added} lies in padding, which old programs leave unset"


def test_no_enumerator_counts_the_others():
    """Its value would change with each addition, and a released value never changes."""
    _, now = then_and_now(RELEASES[-1])
    assert [it for it in now.constants if it.startswith("PR_") and it.endswith(("_COUNT", "_LAST"))] == []
