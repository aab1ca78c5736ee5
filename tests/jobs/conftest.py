import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import requests
import zmq

from crawlsuite.demo.shops import Shop
from tests.conftest import PATIENTLY, free_port, halfway


class Hub:
    """Plays the hub: it runs a bridge, sends it messages, and reads the shared database."""

    def __init__(self, work):
        self.work = work
        self.address = work.env["APP_ZMQ_CRAWLERS_SUB"] = f"tcp://127.0.0.1:{free_port()}"

    def start(self, *words):
        self.bridge = self.work.start("bridge", "-s", "RETRY_TIMES=0", *PATIENTLY, *words)
        self.work.wait_for(lambda: "Listening" in self.log() or self.bridge.poll() is not None)
        assert self.bridge.poll() is None, self.log()

    def log(self):
        return Path(self.bridge.log.name).read_text()

    def open_shop(self, name="gutenberg", size=20, *, is_held=False):
        """A crawl of one that is held gets halfway, until the test opens its `gate`."""
        shop = Shop(name, size)
        shop.gate = halfway(shop)
        shop.address = self.work.serve(shop.gate if is_held else shop)
        self.work.sql(
            "INSERT INTO crawlers (hub_id, name, url, selector) VALUES (1, ?, ?, ?)",
            *(name, shop.address, name),
        )
        return shop

    def send(self, *messages):
        with zmq.Context() as context, context.socket(zmq.PUSH) as push:
            push.linger = 30_000
            push.connect(self.address)
            for message in messages:
                push.send(message if isinstance(message, bytes) else json.dumps(message).encode())

    def jobs(self, column="status"):
        return self.work.column(f"SELECT {column} FROM crawlsuite_jobs ORDER BY id")

    def settle(self, messages):
        """Wait until this many messages have become jobs, and every job has ended."""

        def has_settled():
            rows = self.work.sql("SELECT status, messages FROM crawlsuite_jobs")
            is_over = all(status in ("done", "failed", "cancelled") for status, _ in rows)
            return is_over and sum(count for _, count in rows) >= messages

        self.work.wait_for(has_settled)

    def start_scrapyd(self, name, poll=0.1, settings="[settings]\ndefault = crawlsuite.settings\n"):
        folder, port = self.work.folder / name, free_port()
        folder.mkdir()
        (folder / "scrapy.cfg").write_text(
            f"[scrapyd]\nhttp_port = {port}\npoll_interval = {poll}\n{settings}"
        )
        command = [sys.executable, "-m", "scrapyd", "--logfile", "scrapyd.log"]
        node = subprocess.Popen(command, cwd=folder, env=self.work.env, start_new_session=True)
        node.url = f"http://127.0.0.1:{port}"

        def kill():
            with suppress(ProcessLookupError):
                os.killpg(node.pid, 9)
            node.wait()

        def is_up():
            with suppress(requests.RequestException):
                return requests.get(f"{node.url}/daemonstatus.json", timeout=5).ok

        node.kill_all = kill
        self.work.cleanup.callback(kill)
        self.work.wait_for(is_up)
        return node


@pytest.fixture
def hub(work):
    return Hub(work)
