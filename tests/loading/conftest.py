import pytest

from crawlsuite.storage.database import db, open_database


@pytest.fixture
def file(work):
    def file(text):
        (work.folder / "f.csv").write_text(text)
        return work.folder / "f.csv"

    open_database(str(work.database))
    yield file
    db.close()
