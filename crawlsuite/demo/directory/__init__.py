"""Model attorney directories. `City` is marked up like Super Lawyers. Everyone is invented."""

from crawlsuite.demo.directory.areas import KINDS, population
from crawlsuite.demo.directory.bar import Bar
from crawlsuite.demo.directory.city import City

__all__ = ["KINDS", "Bar", "City", "population"]
