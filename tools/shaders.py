"""Keeps assets/shaders in step with the Slang sources, and embeds it in C.

shaders.py embed STEM SOURCE...   compiles what is stale; writes STEM.c, STEM.h and STEM.d
shaders.py verify                 compiles every shader and compares with what is committed
"""

import hashlib
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lists

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets" / "shaders"
STAGES = {".vert": "vertex", ".frag": "fragment", ".comp": "compute"}
# -O0 because slangc's optimizer is a separate download. This one cuts the driver's compile time to a third.
OPTIMIZER = ["spirv-opt", "-O", "--preserve-bindings", "--preserve-spec-constants"]
FLAGS = ["-target", "spirv", "-profile", "spirv_1_5", "-O0", "-entry", "main", "-warnings-as-errors", "all"]


def sources_of(source: Path) -> list[Path]:
    """The file and all that it includes. A derived list of functions counts as what it is made from."""
    found = [source]
    for path in found:
        for name in re.findall(r'^#include "(.+)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            derived = lists.FOR_SHADERS.get(name)
            included = derived[0]() if derived else [(path.parent / name).resolve()]
            found += [it for it in included if it not in found]
    return found


def stamp_of(source: Path) -> str:
    digest = hashlib.sha256(" ".join(FLAGS + OPTIMIZER).encode())
    paths = sources_of(source)
    for path in paths:
        digest.update(path.read_bytes())
    for headers, text in lists.FOR_SHADERS.values():
        if set(headers()) <= set(paths):
            digest.update(text().encode())
    return f"{digest.hexdigest()}  {source.relative_to(ROOT)}\n"


def compile_shader(source: Path) -> bytes:
    slangc = shutil.which(
        "slangc", path=os.pathsep.join([*os.get_exec_path(), str(ROOT / "build" / "slang")])
    )
    if not slangc:
        sys.exit(f"{source} needs compiling, and there is no slangc: run ./dev slang")
    # Older validation layers reject Slang's own source-language tag.
    environment = os.environ | {"SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN": "1"}
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "shader.spv"
        command = [slangc, str(source), *FLAGS, "-stage", STAGES[source.suffixes[-2]], "-o", str(output)]
        for name, (_, text) in lists.FOR_SHADERS.items():
            lists.write(Path(folder) / name, text())
        command += ["-I", folder, "-I", str(lists.SOURCES)]
        if subprocess.run(command, env=environment, check=False).returncode != 0:
            sys.exit(f"{source} does not compile")
        return subprocess.run([*OPTIMIZER, output, "-o", "-"], stdout=subprocess.PIPE, check=True).stdout


def current_code(source: Path) -> bytes:
    code, stamp = ASSETS / f"{source.stem}.spv", ASSETS / f"{source.stem}.sha256"
    if not (code.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == stamp_of(source)):
        ASSETS.mkdir(parents=True, exist_ok=True)
        code.write_bytes(compile_shader(source))
        stamp.write_text(stamp_of(source), encoding="utf-8")
    return code.read_bytes()


def embed(stem: Path, sources: list[Path]) -> None:
    signature = f"const uint32_t *{stem.name}(const char *name, size_t *size)"
    lines = [f'#include "{stem.name}.h"', "#include <string.h>", signature + " {"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for index, (source, code) in enumerate(zip(sources, pool.map(current_code, sources), strict=True)):
            words = ",".join(str(word) for (word,) in struct.iter_unpack("<I", code))
            lines.append(f"static const uint32_t code{index}[] = {{{words}}};")
            lines.append(
                f'if (!strcmp(name, "{source.stem}")) {{ *size = {len(code)}; return code{index}; }}'
            )
    stem.with_suffix(".c").write_text("\n".join([*lines, "return NULL;", "}", ""]), encoding="utf-8")
    header = f"#pragma once\n#include <stddef.h>\n#include <stdint.h>\n{signature};\n"
    stem.with_suffix(".h").write_text(header, encoding="utf-8")
    paths = [stem.with_suffix(".c"), *(path for source in sources for path in sources_of(source))]
    target, *needs = (str(path).replace(" ", "\\ ") for path in paths)
    stem.with_suffix(".d").write_text(f"{target}: {' '.join(needs)}\n", encoding="utf-8")


def is_current(stamp: Path) -> bool:
    text = stamp.read_text(encoding="utf-8")
    source = ROOT / text.split(maxsplit=1)[1].strip()
    code = stamp.with_suffix(".spv").read_bytes()
    return source.exists() and text == stamp_of(source) and code == compile_shader(source)


def verify() -> None:
    stamps = sorted(ASSETS.glob("*.sha256"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        stale = [
            stamp.stem for stamp, good in zip(stamps, pool.map(is_current, stamps), strict=True) if not good
        ]
    if stale:
        sys.exit(f"assets/shaders differs from what the sources compile to: {', '.join(stale)}")
    print(f"{len(stamps)} shaders match their sources")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["embed", stem_name, *names]:
            embed(Path(stem_name), [Path(name).resolve() for name in names])
        case ["verify"]:
            verify()
        case _:
            sys.exit(__doc__)
