"""A model attorney directory, marked up like Super Lawyers. Everyone in it is invented."""

from crawlsuite.demo.directory.areas import KINDS, population
from crawlsuite.demo.directory.city import City

__all__ = ["KINDS", "City", "population"]
