from spiders.cities.base import CitySpider


class NewYork(CitySpider):
    name = "new_york"
    place = "New York, NY"
