"""What element names and stock phrases suggest about a block. The model weighs them."""

import re
from functools import lru_cache

_NAME_GROUPS = (
    "article",
    "main",
    "articlebody articlecontent articletext entrycontent postcontent postbody storybody "
    "blogcontent richtext prose wysiwyg markdown rte storycontent bodytext contentbody posttext",
    "content body text entry post story blog",
    "nav navigation menu navbar breadcrumb breadcrumbs pagination pager submenu dropdown megamenu",
    "footer contentinfo copyright colophon",
    "header masthead hero banner head headline title",
    "aside sidebar complementary rail side",
    "comment comments disqus reply respond commentlist discussion replies",
    "related recommended popular trending more recent latest similar next prev previous teaser "
    "outbrain taboola recirc relatedposts readmore recommend recommendations also",
    "share sharing social sharedaddy follow like print tools toolbar",
    "newsletter subscribe subscription signup form login register optin mailchimp paywall",
    "cta promo ad ads advert advertisement sponsor sponsored promotion donate callout",
    "author bio byline profile contributor about avatar",
    "meta date time tags tag category categories published timestamp dateline info",
    "figcaption caption credit credits",
    "figure image photo gallery slideshow media video carousel slider slide img player",
    "cookie cookies consent gdpr modal popup overlay dialog",
    "undisplayed",
    "hidden hide",
    "toc tableofcontents contents jump",
    "faq faqs accordion question answer details toggle",
    "disclaimer disclosure legal notice note references footnotes footnote sources citation ref",
    "card item grid tile excerpt",
    "widget module",
    "blockquote tweet twitter instagram embed quote",
    "summary intro lead lede standfirst subtitle dek description abstract subheading takeaways",
    "table",
    "ul ol dl",
    "button btn",
    "message msg bbwrapper cooked postbit postcell usertext commtext messagecontent commentcontent "
    "commentbody commenttext",
    "signature sig",
    "user username member poster postprofile userinfo rank stats reactions votes",
    "forum forums thread topic topics",
    "product products price collection",
    "testimonial testimonials review reviews rating",
    "filter filters facet facets sort refinement",
    "section feature features service services benefits",
    "list listing results result feed posts archive",
    "mobile desktop",
)
NAME_HINTS = len(_NAME_GROUPS)
_BIT_OF_NAME = {name: 1 << bit for bit, group in enumerate(_NAME_GROUPS) for name in group.split()}
CLUTTER = sum(
    _BIT_OF_NAME[name]
    for name in (
        *("nav", "footer", "aside", "comment", "related", "share", "newsletter", "cta"),
        *("author", "caption", "cookie", "undisplayed"),
    )
)
FRAME = sum(_BIT_OF_NAME[name] for name in ("nav", "footer", "cookie"))
KIND_HINTS = [  # The groups whose share of a page tells what kind of page it is.
    _BIT_OF_NAME[name].bit_length() - 1
    for name in ("article", "articlebody", "comment", "card", "message", "forum", "product", "list")
]
HIDDEN = _BIT_OF_NAME["undisplayed"]
COMMENTS = _BIT_OF_NAME["comment"]
CONSENT = _BIT_OF_NAME["cookie"]
BODY = _BIT_OF_NAME["articlebody"]
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
# Classes that describe a post's subject or the page's state, not the element.
_INCIDENTAL = re.compile(r"(?<!\S)(?:tag|category|has|no|with|format|status)-\S+")

_PHRASE_GROUPS = (
    "subscribe newsletter newsletters inbox subscription unsubscribe signup",
    "share facebook twitter instagram linkedin pinterest whatsapp follow youtube",
    "copyright reserved © privacy cookies cookie terms",
    "related read also more next previous recommended popular",
    "comment comments reply",
    "photo image getty credit photograph images source caption shutterstock",
    "click contact sign download call book join demo today free visit",
    "affiliate commission disclaimer disclosure advertisement sponsored advice",
    "posted published updated by min author written reporting editing writer editor",
    "references sources bibliography doi et citations",
    "faq faqs frequently conclusion final thoughts takeaways summary",
    "contents",
    "we our us",
    "you your",
    "said says he she",
    "i my me thanks",
    "joined posts messages member likes views replies reputation ago",
    "cart shipping price sale stock checkout returns",
    "log login register account password browser javascript",
    "the of and to that is",
)
PHRASE_HINTS = len(_PHRASE_GROUPS)
_BIT_OF_WORD = {
    word: 1 << bit for bit, group in enumerate(_PHRASE_GROUPS) for word in group.split()
}


@lru_cache(maxsize=4096)
def name_hints(names: str) -> int:
    """One bit for each group that a tag, class, id or role falls in."""
    hints, previous = 0, ""
    for part in _NAME_PART.findall(_INCIDENTAL.sub("", names)):
        word = part.lower()
        hints |= _BIT_OF_NAME.get(word, 0) | _BIT_OF_NAME.get(previous + word, 0)
        previous = word
    return hints


def phrase_hints(words: set[str]) -> int:
    """One bit for each group of stock words that is among the lower-case `words`."""
    hints = 0
    for word in _BIT_OF_WORD.keys() & words:
        hints |= _BIT_OF_WORD[word]
    return hints
