"""Turns texts into unit vectors with a fastembed model, loaded only when a text needs it."""

import hashlib
import json
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from crawlsuite.errors import CrawlsuiteError

if TYPE_CHECKING:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import DenseModelDescription

SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("model_quantized.onnx", "model_optimized.onnx", "model.onnx")
BATCH_SIZE = 8  # On a CPU, small batches of texts of like length are the fastest.
MOST_THREADS = 8


class Embedder:
    def __init__(self, model: str) -> None:
        """`model` is one of fastembed's, SMALL_MODEL, or a folder."""
        self.name = self._identity = model
        self._folder = Path(model).expanduser().resolve()
        self._weights = _find_weights(self._folder) if self._folder.is_dir() else None
        if self._weights:
            stat = self._weights.stat()
            self._identity = f"{self._weights}:{stat.st_size}:{stat.st_mtime_ns}"

    def digest(self, text: str, vector: bytes) -> str:
        """Equal to a stored digest only if this model made that very vector from this text."""
        source = f"{self._identity}\0{text}\0".encode() + vector
        return hashlib.blake2b(source, digest_size=16).hexdigest()

    def embed(self, texts: Iterable[str]) -> dict[str, bytes]:
        """Each text's vector, as raw float32."""
        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        prefix = "query: " if "e5-" in self.name.lower() else ""
        model, prompts = self._model, [prefix + text for text in ordered]
        batches = [prompts[n : n + BATCH_SIZE] for n in range(0, len(prompts), BATCH_SIZE)]
        # A batch for each core is faster than all cores on one small batch.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            done = pool.map(lambda batch: list(model.embed(batch)), batches)
            vectors = [vector for batch in done for vector in batch]
        return {
            text: (vector / (np.linalg.norm(vector) or 1)).astype(np.float32).tobytes()
            for text, vector in zip(ordered, vectors, strict=True)
        }

    @cached_property
    def _model(self) -> "TextEmbedding":
        try:
            return self._load()
        except Exception as error:  # The hub client, tokenizers and ONNX share no base class.
            cause = " ".join(str(error).split())
            raise CrawlsuiteError(
                f"Cannot load the embedding model {self.name}: {cause}\n"
                f"APP_EMBEDDING_MODEL can name a fastembed model, {SMALL_MODEL} or a folder."
            ) from error

    def _load(self) -> "TextEmbedding":
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from fastembed import TextEmbedding

        cache = str(cache_folder())
        if self._weights:
            config = json.loads((self._folder / "config.json").read_bytes())
            weights = self._weights.relative_to(self._folder).as_posix()
            _register(self._identity, weights, config["hidden_size"])
            return TextEmbedding(
                self._identity, cache, threads=1, specific_model_path=str(self._folder)
            )
        _register(SMALL_MODEL, "onnx/model_quantized.onnx", 384)
        known = {model["model"].lower(): model for model in TextEmbedding.list_supported_models()}
        if self.name.lower() not in known:
            raise ValueError("there is no such model or folder.")
        # `optional` makes one attempt and raises its cause. Otherwise fastembed sleeps and retries.
        folder = TextEmbedding.download_model(
            _description(known[self.name.lower()]), cache, optional=True
        )
        return TextEmbedding(self.name, cache, threads=1, specific_model_path=str(folder))


def cache_folder() -> Path:
    """fastembed's own default is a temporary folder, which a restart may empty."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("FASTEMBED_CACHE_PATH") or user_cache / "crawlsuite" / "models")


def _find_weights(folder: Path) -> Path:
    for name in MODEL_FILES:
        for path in (folder / name, folder / "onnx" / name):
            if path.is_file():
                return path
    raise CrawlsuiteError(f"Cannot load the embedding model {folder}: it holds no model.onnx.")


def _description(listed: dict[str, Any]) -> "DenseModelDescription":
    """fastembed lists its models as dicts, and downloads them by their dataclasses."""
    from fastembed.common.model_description import DenseModelDescription, ModelSource

    nested: dict[str, Any] = {"sources": ModelSource(**listed["sources"]), "coreml": None}
    return DenseModelDescription(**listed | nested)


def _register(name: str, model_file: str, dimensions: int) -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if all(model["model"] != name for model in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            name, PoolingType.MEAN, True, ModelSource(hf=name), dimensions, model_file
        )
