"""Settings from the working folder's YAML files, its `.env` and the environment."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml
from dotenv import dotenv_values

HUBS_OWN = {"ZMQ_CRAWLERS_PUB"}  # The hub application may share the YAML files.


def read_overrides(names: Collection[str], folder: Path = Path()) -> dict[str, Any]:
    """Later wins: default.yaml, {APP_ENV}.yaml, .env, the environment.

    YAML may hold any Scrapy setting. The environment is shared with other programs, so only
    `names` are taken from it.
    """
    environment = {**dotenv_values(folder / ".env", encoding="utf-8-sig"), **os.environ}
    overrides: dict[str, Any] = {}
    for stem in ("default", environment.get("APP_ENV") or "local"):
        for key, value in read_yaml(folder / "config" / f"{stem}.yaml").items():
            if (name := str(key).upper()) not in HUBS_OWN:
                overrides[f"APP_{name}" if f"APP_{name}" in names else name] = value
    return overrides | {name: environment[name] for name in names if environment.get(name)}


def split_addresses(value: str | list[str] | None) -> list[str]:
    """A comma parts two addresses only before a scheme, since one address may list recipients."""
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value or "")
    addresses = re.split(r"[\s,]+(?=[\w+.-]+://)", text.strip(", \t\r\n"))
    return list(dict.fromkeys(filter(None, addresses)))


def read_yaml(path: Path) -> dict[Any, Any]:
    if not path.is_file():
        return {}
    try:
        # Given a stream, the parser's errors name the place without quoting a secret from it.
        with path.open("rb") as stream:
            values = yaml.safe_load(stream) or {}
    except yaml.YAMLError as error:
        raise SystemExit(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise SystemExit(f"{path} must hold `name: value` lines.")
    return values
