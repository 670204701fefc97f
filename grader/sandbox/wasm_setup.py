"""Builds, once for each user, the folder that the portable sandbox starts from."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from deno import find_deno_bin
from platformdirs import user_cache_path

from .contract import GUEST, Unavailable
from .downloads import NUMPY, PYODIDE, fetch

_SCRIPTS = sorted(GUEST.with_name("deno").glob("*.mjs"))
_GUEST_MODULES = [GUEST / name for name in ("__init__.py", "display.py", "interpreter.py")]
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")


def deno_command(script: str, *options: str) -> list[str]:
    """Deno may read the folder that it starts in. It has no other permission but those in the options."""
    closed = ["--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm", "--no-code-cache", "--quiet"]
    return [find_deno_bin(), "run", *closed, "--allow-read=.", *options, script]


def deno_environment(folder: Path) -> dict[str, str]:
    # Deno lets any script store data in its own folder. Naming a file as that folder leaves nowhere to store it.
    environment = {"DENO_DIR": str(folder / "main.mjs"), "DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1"}
    return environment | {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}


def prepared_folder(on_note: Callable[[str], None]) -> Path:
    cache = Path(os.environ.get("HANDPROP_CACHE") or user_cache_path("handprop", appauthor=False)).resolve()
    recipe = [PYODIDE.sha256.encode(), NUMPY.sha256.encode(), *map(Path.read_bytes, _SCRIPTS + _GUEST_MODULES)]
    folder = cache / f"wasm-{hashlib.sha256(b''.join(recipe)).hexdigest()[:12]}"
    if _is_whole(folder):
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        pyodide, numpy = fetch(PYODIDE, cache, on_note), fetch(NUMPY, cache, on_note)
        on_note("Setting up the sandbox (only once)…")
        with tempfile.TemporaryDirectory(prefix="unfinished-", dir=cache) as temporary:
            built = Path(temporary, "wasm")
            _build(built, pyodide, numpy)
            # Another command may have finished it meanwhile.
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                built.rename(folder)
    except OSError as error:
        if not _is_whole(folder):
            raise Unavailable(f"it could not be set up in {cache} ({error.strerror or error})") from None
    return folder


def _sizes(folder: Path) -> str:
    return json.dumps(
        {file.name: file.stat().st_size for file in sorted(folder.iterdir()) if file.name != "sizes.json"}
    )


def _is_whole(folder: Path) -> bool:
    """Programs that clean caches take some files and leave others."""
    try:
        return (folder / "sizes.json").read_bytes() == _sizes(folder).encode()
    except OSError:
        return False


def _build(folder: Path, pyodide: bytes, numpy: bytes) -> None:
    folder.mkdir()
    with tarfile.open(fileobj=io.BytesIO(pyodide)) as package:
        for name in _PYODIDE_FILES:
            member = package.extractfile(f"package/{name}")
            assert member
            (folder / name).write_bytes(member.read())
    (folder / "numpy.whl").write_bytes(numpy)
    with zipfile.ZipFile(io.BytesIO(numpy)) as wheel:
        libraries = [name for name in wheel.namelist() if name.endswith(".so") and "_tests" not in name]
        for place, name in enumerate(libraries):
            (folder / f"{place}.so").write_bytes(wheel.read(name))
    (folder / "libraries.json").write_text(json.dumps(libraries), "utf-8")
    with zipfile.ZipFile(folder / "guest.zip", "w") as guest:
        for module in _GUEST_MODULES:
            guest.writestr(f"guest/{module.name}", module.read_bytes())
    for script in _SCRIPTS:
        shutil.copyfile(script, folder / script.name)
    command = deno_command("snapshot.mjs", "--allow-write=snapshot.bin")
    run = subprocess.run(command, cwd=folder, env=deno_environment(folder), capture_output=True)
    if run.returncode:
        raise Unavailable(f"Deno could not start Pyodide ({run.stderr.decode(errors='replace').strip()[:300]})")
    (folder / "sizes.json").write_text(_sizes(folder), "utf-8")
