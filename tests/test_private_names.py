"""An override of a name that a library has dropped would silently never be called."""

import ast
import inspect
import sqlite3

import peewee
import pytest
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler

from crawlsuite.middlewares import http

SCRAPYS = [
    "_bind_address",
    "_cancel_maxsize",
    "_extract_headers",
    "_extract_proxy_url_with_creds",
    "_fail_on_dataloss_warned",
    "_keepalive_timeout",
    "_pool_size_total",
    "_resolver",
    "_session",
    "_ssl_context",
]


def private_attributes(source):
    nodes = ast.walk(ast.parse(source))
    names = (getattr(node, "attr", None) or getattr(node, "name", None) or "" for node in nodes)
    return {name for name in names if name.startswith("_") and not name.endswith("__")}


def test_scrapy_still_uses_them():
    parents = [cls for cls in AiohttpDownloadHandler.__mro__ if cls.__module__ != "builtins"]
    used = set().union(*(private_attributes(inspect.getsource(parent)) for parent in parents))
    assert set(SCRAPYS) <= used


def test_the_list_is_whole():
    own = {"_GuardHooks", "_clearer"}
    imported = {"_ClientResponse", "_TCPConnector", "_make_ssl_context"}  # These fail loudly.
    assert private_attributes(inspect.getsource(http)) - own - imported == set(SCRAPYS)


def test_peewee_still_gives_its_own_errors_through_the_wrapper():
    with pytest.raises(peewee.IntegrityError), peewee.__exception_wrapper__:
        raise sqlite3.IntegrityError("UNIQUE constraint failed")
