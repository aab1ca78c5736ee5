from typing import Any

from scrapy.exceptions import UsageError

from spiders.cities.base import CitySpider


class Attorneys(CitySpider):
    """Any city."""

    name = "attorneys"

    def __init__(self, *, city: str = "", **arguments: Any) -> None:
        if not city.strip():
            raise UsageError('name a city, such as -a city="Los Angeles, CA"')
        self.place = city
        super().__init__(**arguments)

    @classmethod
    def arguments(cls) -> list[str]:
        return ["city", *CitySpider.arguments()]
