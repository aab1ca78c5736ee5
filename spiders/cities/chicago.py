from spiders.cities.base import CitySpider


class Chicago(CitySpider):
    name = "chicago"
    place = "Chicago, IL"
