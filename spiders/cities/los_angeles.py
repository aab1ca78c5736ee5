from spiders.cities.base import CitySpider


class LosAngeles(CitySpider):
    name = "los_angeles"
    place = "Los Angeles, CA"
