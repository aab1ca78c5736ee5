import pytest

from crawlsuite.config import read_overrides

NAMES = ("APP_DATABASE_URL", "BROWSERS")


def test_later_sources_win(tmp_path, monkeypatch):
    def database():
        return read_overrides(NAMES, tmp_path)["APP_DATABASE_URL"]

    monkeypatch.delenv("APP_DATABASE_URL", raising=False)
    monkeypatch.delenv("APP_ENV", raising=False)
    (tmp_path / "config").mkdir()
    for name in ("default", "local", "prod"):
        (tmp_path / "config" / f"{name}.yaml").write_text(f"database_url: {name}.db")
    assert database() == "local.db"
    (tmp_path / ".env").write_text("APP_ENV=prod")
    assert database() == "prod.db"
    (tmp_path / ".env").write_text("\ufeffAPP_DATABASE_URL=dotenv.db\r\n")
    assert database() == "dotenv.db"
    monkeypatch.setenv("APP_DATABASE_URL", "environment.db")
    assert database() == "environment.db"


def test_bad_yaml_is_named(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "default.yaml").write_text("a: [")
    with pytest.raises(SystemExit, match=r"default\.yaml is not valid YAML"):
        read_overrides(NAMES, tmp_path)
