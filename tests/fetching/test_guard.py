"""shop.test stands for a public site that the user named, and a second server for a private one."""

import pytest

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.server import serve
from crawlsuite.middlewares.guard import is_public
from tests.fetching.harness import Site, crawl, redirect


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1"),
        *("::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"])
def test_public_addresses(address):
    assert is_public(address)


def test_a_public_site_leads_to_no_private_address():
    inside = Site()
    with serve(inside) as private:
        spellings = [private.replace("127.0.0.1", h) for h in ("127.0.0.1", "localhost", "db.test")]
        site = Site({f"/{n}": redirect(target) for n, target in enumerate(spellings)})
        with serve(site) as url:
            url = url.replace("127.0.0.1", "shop.test")
            targets = [f"{url}/open", f"{url}/0", f"{url}/1", f"{url}/2", private, "data:,tea"]
            result = crawl(*targets, named=[url])
    assert result.errors == [None] + ["Refused"] * 5
    assert result.lookups.count("shop.test") == 1
    assert not inside.requests


def test_a_named_loopback_site_may_lead_to_another_port():
    with serve(Site()) as other, serve(Site({"/": redirect(other)})) as url:
        assert crawl(url).errors == [None]


def test_the_browser_reaches_no_private_address():
    inside = Site()
    with serve(inside) as private:
        page = f"""<p>{"Tea. " * 200}</p><iframe src="{private}/frame"></iframe>
            <script src="/away"></script>
            <script>fetch("{private}/fetch"); new WebSocket("ws{private[4:]}/socket")</script>"""
        leave = f"<script>location = '{private}'</script>"
        site = Site({"/page": page, "/away": redirect(private), "/leave": leave})
        with serve(Challenge(site, reusable=False)) as url:
            url = url.replace("127.0.0.1", "shop.test")
            render = {"render": True}
            result = crawl((f"{url}/page", render), f"{url}/away", (f"{url}/leave", render))
    assert result.errors == [None, "Refused", "Refused"]
    assert set(result.lookups) <= {"shop.test", "127.0.0.1"}
    assert not inside.requests
