"""Turns texts into unit vectors with a fastembed model, loaded only when a text needs it."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.model_files import cache_folder, read_digest, remembered_digest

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
        folder = Path(model).expanduser().resolve()
        self._weights = _find_weights(folder) if folder.is_dir() else None
        self.name = str(folder) if self._weights else model

    @cached_property
    def identity(self) -> str:
        """It changes when any of the model's files does."""
        return remembered_digest(self.name) or read_digest(self.name, self._folder)

    def digest(self, text: str, vector: bytes) -> str:
        """Equal to a stored digest only if this model made that very vector from this text."""
        source = f"{self.identity}\0{text}\0".encode() + vector
        return hashlib.blake2b(source, digest_size=16).hexdigest()

    def embed(self, texts: Iterable[str]) -> dict[str, bytes]:
        """Each text's vector, as raw float32."""
        import numpy as np

        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        prefix = "query: " if "e5-" in Path(self.name).name.lower() else ""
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
        with self._explained():
            return self._load()

    @cached_property
    def _folder(self) -> Path:
        with self._explained():
            return Path(self.name) if self._weights else self._download()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        try:
            yield
        except CrawlsuiteError:
            raise
        except Exception as error:  # The hub client, tokenizers and ONNX share no base class.
            cause = " ".join(str(error).split())
            raise CrawlsuiteError(
                f"Cannot load the embedding model {self.name}: {cause}\n"
                f"APP_EMBEDDING_MODEL can name a fastembed model, {SMALL_MODEL} or a folder."
            ) from error

    def _load(self) -> "TextEmbedding":
        from fastembed import TextEmbedding

        name, folder = self.name, self._folder
        if self._weights:
            name, config = self.identity, json.loads((folder / "config.json").read_bytes())
            _register(name, self._weights.relative_to(folder).as_posix(), config["hidden_size"])
        return TextEmbedding(name, str(cache_folder()), threads=1, specific_model_path=str(folder))

    def _download(self) -> Path:
        from fastembed import TextEmbedding

        _register(SMALL_MODEL, "onnx/model_quantized.onnx", 384)
        known = {model["model"].lower(): model for model in TextEmbedding.list_supported_models()}
        if self.name.lower() not in known:
            raise ValueError("there is no such model or folder.")
        # `optional` makes one attempt and raises its cause. Otherwise fastembed sleeps and retries.
        description = _description(known[self.name.lower()])
        return Path(TextEmbedding.download_model(description, str(cache_folder()), optional=True))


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
