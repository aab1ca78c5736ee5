"""Follows docs/getting-started.md, with a model shop and a webhook on loopback."""

import re
import shlex
from pathlib import Path

from aiohttp import web

from crawlsuite.demo.rivals import Rival

PAGE = Path(__file__).parents[1] / "docs/getting-started.md"
BLOCK = re.compile(r"(?:Save this as `(\S+)`:\n\n)?```\w+\n(.*?)```", re.DOTALL)


def key_lines(text):
    """Without the table's padding and rule, and the count of requests."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line for line in lines if line and not line.startswith(("─", "Pages:"))]


def test_its_commands_print_what_it_shows_and_end_in_an_alert(work):
    shop, day, messages = Rival("Leafy"), 1, []

    async def webhook(request):
        messages.append((await request.json())["message"])
        return web.Response()

    page = PAGE.read_text().replace("https://shop.example", work.serve(shop))
    page = page.replace("jsons://hooks.example", work.serve(webhook).replace("http", "json"))
    work.env["COLUMNS"] = "100"
    for file, block in BLOCK.findall(page):
        if file:
            (work.folder / file).write_text(block)
            continue
        command, _, shown = block.partition("\n")
        prompt, program, *words = shlex.split(command)
        assert (prompt, program) == ("$", "crawlsuite")
        if words == ["refresh"]:
            shop.open_on(day)
            day += 1
        assert key_lines(work.run(*words)) == key_lines(shown)
    assert [key_lines(message) for message in messages] == [key_lines(shown)[-4:]]
    assert "now undercuts us" in messages[0]
