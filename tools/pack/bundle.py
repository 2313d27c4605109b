"""Copies the libraries that an installed tree needs into it, and makes them private to Prism.

Usage: bundle.py CONDA_PREFIX ROOT LIBRARIES_FOLDER LICENSES_FOLDER

The dynamic loader keeps one library for each name, and binds each symbol to the first definition that it
finds. So a host program's own OpenEXR could take the place of ours, and our zlib or libstdc++ could take the
place of those that a Vulkan driver needs. To rule both out, each library and each symbol in it is renamed.
auditwheel cannot do this: it renames only files, and leaves libstdc++, zlib and expat to the host.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Container
from pathlib import Path

import lief
from licenses import copy_licenses
from lief import ELF

# These stay the host's: glibc, and the unwinder that all C++ code in a process shares.
HOST = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s))\.so")

# Symbols that some prebuilt libraries take from a glibc after 2.28. Any other such symbol fails check.sh.
ALSO_IN_OLD_GLIBC = {
    "exp",
    "log",
    "log2",
    "pow",
}  # glibc 2.29 only added versions without SVID error handling
STAND_INS = {"stat": "prism_stat", "__libc_single_threaded": "prism_single_threaded"}  # in old_glibc.c
STAND_IN_LIBRARY = "libold-glibc-prism.so"


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.check_output(command, encoding="utf-8", env=env)


def binaries(root: Path) -> list[Path]:
    files = (path for path in sorted(root.rglob("*")) if path.is_file() and not path.is_symlink())
    return [path for path in files if lief.is_elf(path)]


def needed_libraries(files: list[Path], conda: Path) -> dict[str, Path]:
    """Where each library is that the files need, directly or not, but for the host's and Prism's own."""
    listing = run("ldd", *files, env=os.environ | {"LD_LIBRARY_PATH": str(conda / "lib")})
    if "not found" in listing:
        sys.exit(f"pack: a library is missing:\n{listing}")
    found = re.findall(r"^\t(\S+) => (.*) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found if not HOST.match(name) and "libprism" not in name}


def private_name(library: str) -> str:
    return library.replace(".so", "-prism.so")


def parse(path: Path) -> ELF.Binary:
    elf = ELF.parse(path)
    assert elf, path
    return elf


def elf_hash(name: str) -> int:
    """The System V hash, which a file stores beside the name of each symbol version."""
    value = 0
    for byte in name.encode():
        value = (value << 4) + byte
        value = (value ^ (value >> 24 & 0xF0)) & 0x0FFFFFFF
    return value


def rename_libraries(elf: ELF.Binary, libraries: Container[str]) -> None:
    for entry in elf.dynamic_entries:
        if isinstance(entry, ELF.DynamicEntryLibrary | ELF.DynamicSharedObject) and entry.name in libraries:
            entry.name = private_name(str(entry.name))


def rename_symbols(elf: ELF.Binary, symbols: Container[str]) -> None:
    for symbol in elf.dynamic_symbols:
        if symbol.name in symbols:
            symbol.name = f"prism_{symbol.name!s}"


def rename_versions(elf: ELF.Binary, libraries: Container[str]) -> None:
    """Otherwise auditwheel would take a version such as GLIBCXX_3.4.32 for a demand on the host."""
    for definition in elf.symbols_version_definition:
        for version in definition.auxiliary_symbols:
            version.name = f"PRISM_{version.name!s}"
        definition.hash = elf_hash(str(definition.auxiliary_symbols[0].name))
    for requirement in elf.symbols_version_requirement:
        if requirement.name in libraries:
            requirement.name = private_name(requirement.name)
            for needed in requirement.get_auxiliary_symbols():
                needed.name = f"PRISM_{needed.name!s}"
                needed.hash = elf_hash(str(needed.name))


def lower_glibc(elf: ELF.Binary) -> None:
    """Drops the file's demand for a glibc after 2.28, where that is only for the symbols listed above."""
    too_new = []
    for symbol in elf.imported_symbols:
        version = symbol.symbol_version and symbol.symbol_version.symbol_version_auxiliary
        match = version and re.match(r"GLIBC_2\.(\d+)", str(version.name))
        if match and int(match[1]) > 28:
            too_new.append((symbol, match[0]))
    names = {str(symbol.name) for symbol, _ in too_new}
    if not names <= ALSO_IN_OLD_GLIBC | STAND_INS.keys():
        return
    for symbol, _ in too_new:
        assert symbol.symbol_version
        symbol.symbol_version.as_global()
        symbol.name = STAND_INS.get(str(symbol.name), str(symbol.name))
    for requirement in elf.symbols_version_requirement:
        for name in {name for _, name in too_new}:
            requirement.remove_aux_requirement(name)
    if names & STAND_INS.keys():
        elf.add_library(STAND_IN_LIBRARY)


def set_search_path(elf: ELF.Binary, file: Path, folders: list[Path]) -> None:
    elf.remove(ELF.DynamicEntry.TAG.RPATH)
    elf.remove(ELF.DynamicEntry.TAG.RUNPATH)
    elf.add(ELF.DynamicEntryRunPath([f"$ORIGIN/{os.path.relpath(it, file.parent)}" for it in folders]))


def bundle(conda: Path, root: Path, folder: Path, licenses: Path) -> None:
    own = binaries(root)
    libraries = needed_libraries(own, conda)
    copy_licenses(list(libraries.values()), conda, licenses)

    folder.mkdir(parents=True)
    copies = [shutil.copyfile(path, folder / private_name(name)) for name, path in libraries.items()]
    run("strip", "--strip-unneeded", *own, *copies)
    compiler, source = conda / "bin/x86_64-conda-linux-gnu-gcc", Path(__file__).with_name("old_glibc.c")
    run(compiler, "-O2", "-s", "-shared", "-fPIC", source, "-o", folder / STAND_IN_LIBRARY)

    listing = run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", "-j", *copies)
    symbols = set(listing.splitlines())
    libprism = next(path for path in own if path.name.startswith("libprism.so"))
    for path in binaries(root):
        elf = parse(path)
        rename_libraries(elf, libraries)
        rename_symbols(elf, symbols)
        rename_versions(elf, libraries)
        lower_glibc(elf)
        set_search_path(elf, path, [libprism.parent, folder] if path in own else [folder])
        # LIEF writes a new table of strings, and would leave the build's search path behind in the old one.
        strings = elf.get_section(".dynstr")
        assert strings
        strings.clear()
        elf.write(path)


if __name__ == "__main__":
    bundle(*map(Path, sys.argv[1:]))
