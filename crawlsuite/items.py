"""What spiders yield, and so what feeds hold."""

import math
from dataclasses import dataclass, field
from typing import Literal

Availability = Literal["InStock", "OutOfStock"]


@dataclass(slots=True)
class Product:
    """One thing that a shop sells. Each variant is a product, with `#sku` after its URL."""

    url: str
    name: str | None = None
    sku: str | None = None
    price: float | None = None
    currency: str | None = None
    availability: Availability = "InStock"
    category: str | None = None
    amount: float = 1
    units: str = "шт"
    size_known: bool = False  # If not, amount and units are stand-ins that give no unit price.
    description: str | None = None
    images: list[str] = field(default_factory=list)

    def fault(self) -> str | None:
        """Why this cannot be stored, if it cannot."""
        if not self.name:
            return "no name"
        if not self.price or not 0 < self.price < math.inf:
            return "no readable price"
        return None
