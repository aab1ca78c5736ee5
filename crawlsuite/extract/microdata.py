"""Values out of microdata."""

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import attribute, clean, text_of


def item_name(node: LexborNode) -> str | None:
    """The value of a property that is either plain text or an item with a name."""
    named = node.css_first("[itemprop=name]") or node
    return clean(attribute(named, "content")) or text_of(named)
