"""Where models are kept, and a digest of each one's files, found without loading it."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

_SUFFIXES = (".onnx", ".onnx_data", ".json", ".txt", ".model")


def cache_folder() -> Path:
    """fastembed's own default is a temporary folder, which a restart may empty."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("FASTEMBED_CACHE_PATH") or user_cache / "crawlsuite" / "models")


def remembered_digest(model: str) -> str | None:
    """None unless the files have the sizes and times that they had when they were last read."""
    try:
        folder, stamps, digest = json.loads(_note(model).read_bytes())
        return str(digest) if stamps == _stamps(Path(folder)) else None
    except (OSError, ValueError):
        return None


def read_digest(model: str, folder: Path) -> str:
    whole = hashlib.sha256()
    for path in _files(folder):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    with suppress(OSError):  # With a cache that is read-only, the files are read each time.
        _note(model).parent.mkdir(parents=True, exist_ok=True)
        _note(model).write_text(json.dumps([str(folder), _stamps(folder), whole.hexdigest()]))
    return whole.hexdigest()


def _note(model: str) -> Path:
    return cache_folder() / "digests" / hashlib.sha256(model.encode()).hexdigest()[:32]


def _files(folder: Path) -> list[Path]:
    paths = (*folder.glob("*"), *folder.glob("onnx/*"))
    return sorted(path for path in paths if path.suffix in _SUFFIXES)


def _stamps(folder: Path) -> list[list[object]]:
    stats = {path.name: path.stat() for path in _files(folder)}
    return [[name, its.st_size, its.st_mtime_ns, its.st_ctime_ns] for name, its in stats.items()]
