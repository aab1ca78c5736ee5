"""Models of the five tea stores, each with the traps of its platform."""

from crawlsuite.demo.shops.catalogue import Pack, Record
from crawlsuite.demo.shops.shop import NAMES, Shop

__all__ = ["NAMES", "Pack", "Record", "Shop"]
