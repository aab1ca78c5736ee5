"""scrapyd's HTTP API."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from time import monotonic
from typing import Any

import requests

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.urls import is_web_url, without_login
from crawlsuite.jobs import own_scrapyd
from crawlsuite.jobs.children import Child
from crawlsuite.redact import redact

PROJECTS = ("crawlsuite", "default")  # Deployed as an egg, or run from a checkout.
TIMEOUTS = 2, 20  # To connect, and to answer: scrapyd starts a process to list the spiders.
REST_SECONDS = 5


class NodeError(CrawlsuiteError):
    pass


class Node:
    def __init__(self, url: str, projects: tuple[str, ...] = PROJECTS) -> None:
        if not is_web_url(url):
            raise CrawlsuiteError(
                f"APP_SCRAPYD_URLS holds {redact(url)!r}, which is no http(s) URL."
            )
        self.name = without_login(url).rstrip("/")
        self._projects = projects
        self._project: str | None = None
        self._session = requests.Session()
        self._session.trust_env = False  # The crawls' proxy is not for this.
        login = requests.utils.get_auth_from_url(url)
        self._session.auth = login if any(login) else None
        self._failure: tuple[float, NodeError] | None = None

    def load(self) -> int:
        status = self._ask("daemonstatus")
        return int(status["running"] + status["pending"])

    def spiders(self) -> list[str]:
        return list(self._ask("listspiders", project=self._find_project())["spiders"])

    def schedule(
        self, spider: str, ticket: str, settings: Mapping[str, str], **arguments: str
    ) -> None:
        pairs = [f"{name}={value}" for name, value in settings.items()]
        job = {"project": self._find_project(), "spider": spider, "jobid": ticket, **arguments}
        self._ask("schedule", "POST", setting=pairs, **job)

    def state(self, ticket: str) -> str:
        """pending, running, finished or unknown."""
        return str(self._ask("status", job=ticket)["currstate"] or "unknown")

    def cancel(self, ticket: str, signal: str) -> None:
        self._ask("cancel", "POST", project=self._find_project(), job=ticket, signal=signal)

    def _find_project(self) -> str:
        if not self._project:
            known = self._ask("listprojects")["projects"]
            self._project = next((name for name in self._projects if name in known), None)
        if not self._project:
            raise NodeError(
                f"scrapyd at {self.name} has no project crawlsuite. Run scrapyd-deploy."
            )
        return self._project

    def _ask(self, endpoint: str, method: str = "GET", **fields: Any) -> dict[str, Any]:
        if self._failure and monotonic() < self._failure[0]:
            raise self._failure[1].with_traceback(None)
        form = {"params" if method == "GET" else "data": fields}
        try:
            url = f"{self.name}/{endpoint}.json"
            response = self._session.request(method, url, timeout=TIMEOUTS, **form)  # type: ignore[arg-type]
            response.raise_for_status()
            answer: dict[str, Any] = response.json()
        except requests.RequestException as error:
            cause = "does not answer"
            if error.response is not None:
                cause = f"answers HTTP {error.response.status_code}"
            self._failure = monotonic() + REST_SECONDS, NodeError(f"scrapyd at {self.name} {cause}")
            self._project = None
            raise self._failure[1] from None
        if answer.get("status") != "ok":  # Errors come as HTTP 200.
            message = " ".join(str(answer.get("message")).split())[-300:]
            raise NodeError(f"scrapyd at {self.name} refuses: {message}")
        return answer


class OwnNode(Node):
    """A scrapyd of our own: on loopback, with a password that only this process knows."""

    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        login = {"username": "crawlsuite", "password": secrets.token_hex(16)}
        overrides = ("BIND_ADDRESS", "HTTP_PORT", "UNIX_SOCKET_PATH", "USERNAME", "PASSWORD")
        env = env | {f"SCRAPYD_{name}": "" for name in overrides}
        self.child = Child(own_scrapyd.__name__, login | {"folder": str(folder)}, env)
        if not (port := self.child.read_line()):
            self.child.stop()
            raise NodeError("scrapyd did not start, for the reason above.")
        url = "http://{username}:{password}@127.0.0.1:".format_map(login) + port
        super().__init__(url, (own_scrapyd.PROJECT,))
