"""Model shops that no selectors were written for, one for each way of finding products."""

from crawlsuite.demo.webshop.site import KINDS, WebShop

__all__ = ["KINDS", "WebShop"]
