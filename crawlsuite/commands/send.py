import argparse
import json
import sys

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import PlainCommand


class Command(PlainCommand):
    """Send one message to the bridge. With `-`, it is read from standard input.

    crawlsuite send '{"Crawler": {"Selector": "wintergreen"}}'
    crawlsuite send '{"Benchmark": 1}'
    crawlsuite send '{"Spider": {"name": "attorneys", "args": {"city": "Chicago, IL"}}}'
    """

    def syntax(self) -> str:
        return "JSON"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.jobs.sockets import send

        if len(args) != 1:
            raise UsageError("Give one message, in single quotes.")
        text = sys.stdin.read() if args == ["-"] else args[0]
        try:
            message = json.loads(text)
        except ValueError as error:
            raise UsageError(f"The message is not JSON: {error}") from None
        send(self.settings, json.dumps(message).encode())
        print(
            "Sent. `crawlsuite status` shows its job. If there is none, the bridge's log says why."
        )
