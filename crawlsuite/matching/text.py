"""What a product's name says about which product it is."""

import re
import unicodedata

LONGEST_NAME = 300  # Characters. What follows is a description, and slow to embed.

_PACK_SIZE = re.compile(r"\b\d+(?:[.,]\d+)?\s*(?:кг|гр?|грамм\w*|мл|л|шт|kg|gr?|ml|l|oz|pcs)\b")
_WORD = re.compile(r"[^\W_]+")


def plain_name(name: str) -> str:
    """The name's words in lower case, without punctuation or pack size."""
    text = unicodedata.normalize("NFKC", name[:LONGEST_NAME]).casefold().replace("ё", "е")
    return " ".join(_WORD.findall(_PACK_SIZE.sub(" ", text))) or text


def trigrams(text: str) -> frozenset[str]:
    """Taken within words, so word order is free and an ending changes only a few."""
    padded = [f" {word} " for word in text.split()]
    return frozenset(word[i : i + 3] for word in padded for i in range(len(word) - 2))
