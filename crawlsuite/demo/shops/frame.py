"""The menus, scripts and footer that make up most of a real shop's page."""

import json
from collections.abc import Callable
from itertools import count

_TOPICS = ("Как заваривать", "История чая", "Посуда и утварь", "Доставка", "Оптовикам", "Рецепты")


def filler(kilobytes: int, encoding: str) -> tuple[str, str, str]:
    """Markup for the head, the header and the footer, of this size in all."""

    def repeat(piece: Callable[[int], str], share: float) -> str:
        pieces, room = [], kilobytes * 1024 * share
        for n in count():
            if room <= 0:
                break
            pieces.append(piece(n))
            room -= len(pieces[-1].encode(encoding))
        return "".join(pieces)

    return (
        repeat(_asset, 0.05) + repeat(_script, 0.2),
        f'<ul class="mega-menu">{repeat(_menu_item, 0.4)}</ul>',
        repeat(_footer_item, 0.2) + repeat(_script, 0.15),
    )


def _asset(n: int) -> str:
    return f'<link href="/static/css/template_{n:08x}.css?1700{n:06}" rel="stylesheet">\n'


def _script(n: int) -> str:
    messages = {f"MESSAGE_{n}_{k}": f"{topic}: подробнее" for k, topic in enumerate(_TOPICS * 4)}
    return f"<script>window.messages.push({json.dumps(messages, ensure_ascii=False)});</script>\n"


def _menu_item(n: int) -> str:
    topic = f"{_TOPICS[n % len(_TOPICS)]} {n}"
    return (
        f'\n\t\t<li class="mega-menu__item mega-menu__item--level-{n % 3}" data-id="{n}">'
        f'<a class="mega-menu__link dark_link" href="/info/topic-{n}/" title="{topic}">'
        f'<span class="mega-menu__name font_sm">{topic}</span></a></li>'
    )


def _footer_item(n: int) -> str:
    return (
        f'\n\t<div class="footer__item col-md-3 col-sm-6"><a href="/blog/post-{n}/">'
        '<svg width="12" height="8" viewBox="0 0 12 8"><path d="M1 1.5l5 5 5-5" fill="none"/></svg>'
        f"{_TOPICS[n % len(_TOPICS)]}</a><p>Советы наших титестеров, выпуск {n}.</p></div>"
    )
