import pkgutil
import sys
from importlib import import_module

import pytest
from scrapy.cmdline import execute
from scrapy.settings import Settings

from crawlsuite import commands

NAMES = [module.name for module in pkgutil.iter_modules(commands.__path__)]


@pytest.mark.parametrize("name", NAMES)
def test_help_names_the_command_as_called_and_has_an_example(name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["/opt/bin/prices", name, "--help"])
    monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "crawlsuite.settings")
    settings = Settings()
    settings.setmodule(import_module("crawlsuite.settings"))
    with pytest.raises(SystemExit):
        execute(settings=settings)
    shown = capsys.readouterr().out
    assert shown.count(f"\n  prices {name}") >= 2
    assert f"scrapy {name}" not in shown


def test_the_overview_lists_every_command(work):
    shown = work.run("--help")
    assert [name for name in NAMES if f"\n  {name} " not in shown] == []
    assert "python -m crawlsuite demo" in shown
    work.env["CRAWLSUITE_CALLED_AS"] = "scripts/run"
    assert "scripts/run demo" in work.run()
