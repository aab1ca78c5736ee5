"""What is known of a file as a whole, once its rows have been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

ShopRows = Mapping[str, Sequence[Mapping[str, str]]]


@dataclass(frozen=True, slots=True)
class Source:
    name: str = ""
    row_count: int = 0
    currency: str | None = None  # An ISO code, or a sign that several share.
    corrects_currency: bool = False  # The user has stated it, and the file replaces all rows.
    shop_rows: ShopRows = field(default_factory=dict)  # By product, if a shop platform wrote it.


NO_FILE = Source()
