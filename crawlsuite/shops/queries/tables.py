"""The tables that only a shop's crawl uses."""

from peewee import BooleanField, CompositeKey, IntegerField, TextField

from crawlsuite.storage.models import Table


class Removed(Table):
    """A product whose row was removed. It may come back."""

    crawler_id = IntegerField()
    key = TextField()
    product = TextField()  # As JSON.
    has_manual_category = BooleanField()
    category = TextField(null=True)  # By name, since the hub reuses ids.

    class Meta:
        table_name = "crawlsuite_removed"
        primary_key = CompositeKey("crawler_id", "key")


class Memory(Table):
    """What one crawl of a store leaves for the next, as JSON."""

    crawler_id = IntegerField(primary_key=True)
    sources = TextField()
    dead = TextField()
    trust = TextField(null=True)

    class Meta:
        table_name = "crawlsuite_stores"


class NoteRow(Table):
    crawler_id = IntegerField()
    key = TextField()
    note = TextField()  # As JSON.

    class Meta:
        table_name = "crawlsuite_signals"
        primary_key = CompositeKey("crawler_id", "key")
