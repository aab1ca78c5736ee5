"""The language of a text. A page's `lang` is often a template's default, so it is not asked."""

import re
from functools import cache
from typing import Any

# Common in English and in no other language.
_ENGLISH = frozenset(
    {"the", "and", "that", "with", "this", "you", "your", "from", "have", "which", "are", "they"}
)
_ENGLISH_SHARE = 0.08
_ASCII_SHARE = 0.95
_LEAST_ENGLISH_WORDS = 3
_SAMPLE = 600  # Characters, from each of three places.
_LEAST_BYTES = 24
_LEAST_CONFIDENCE = 0.6
_NO_LANGUAGE = "zxx"


def find_language(text: str | None) -> str | None:
    """An ISO 639-1 code, or None when the text leaves it in doubt."""
    sample = _sample(text or "")
    words = re.findall(r"[^\W\d]+", sample.lower())
    if len("".join(words).encode()) < _LEAST_BYTES:
        return None
    # Plain English spares a worker the model, which takes half a second and 100 MB.
    english = [word for word in words if word in _ENGLISH]
    is_plain = sum(map(str.isascii, sample)) > _ASCII_SHARE * len(sample)
    if is_plain and len(english) >= max(_ENGLISH_SHARE * len(words), _LEAST_ENGLISH_WORDS):
        return "en"
    code, confidence = _identifier().classify(sample)
    return str(code) if code != _NO_LANGUAGE and confidence >= _LEAST_CONFIDENCE else None


def _sample(text: str) -> str:
    if len(text) <= 3 * _SAMPLE:
        return text
    return " ".join(text[len(text) * n // 3 :][:_SAMPLE] for n in range(3))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    codes = [code for code in identifier.labels if len(code) == 2]
    identifier.set_languages([*codes, _NO_LANGUAGE])
    return identifier
