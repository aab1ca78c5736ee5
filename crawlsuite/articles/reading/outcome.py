"""What was read from a page. The crawl imports this, and none of the extractors."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reading:
    title: str | None = None
    content: str | None = None
    description: str | None = None
    author: str | None = None
    date: str | None = None  # An ISO 8601 date or timestamp.
    problem: str | None = None  # Why there is no content.
    needs_browser: bool = False
    is_teaser: bool = False  # The content is only what a paywall lets through.
    canonical: str | None = None  # The absolute address that the page gives as its own.
    markdown: str | None = None  # The same text as `content`, with its structure and links.
    language: str | None = None
    is_declared_story: bool = False  # By its markup, it is one story and no list of them.
