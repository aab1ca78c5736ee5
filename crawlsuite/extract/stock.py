"""Whether a product can be had, from a shop's wording or a schema.org value."""

import re
from functools import lru_cache

from crawlsuite.items import Availability

_PRE_ORDER = (
    r"\bpre[ -]?(?:order|sale|venta|venda|ordin|comand)|back[ -]?order|made[ -]?to[ -]?order"
    r"|vorbestell|nachbestell|lieferrückstand|pr[ée]-?commande|sur commande|pré-(?:venda|encom)"
    r"|bajo pedido|sob encomenda|su ordinazione|nabestell|przedsprzeda|na zamówienie"
    r"|předobjedn|na objednávku|förhandsbok|förbeställ|forudbestil|forhåndsbestil|ennakkotila"
    r"|előrendel|ön sipariş|предзаказ|под заказ|передзамов|під замовлення|προπαραγγελ"
    r"|予約(?:受付|商品|販売|注文)|[預预][購购售订訂]|예약 ?(?:판매|주문)|طلب مسبق"
)
_GONE = (
    r"out[ _-]?of[ _-]?stock|sold[ _-]?out|^oos$|\bno stock|unavailable|discontinued"
    r"|\b(?:not|no longer) (?:currently |yet )?(?:in stock|available)"
    r"|ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager|vorrätig)"
    r"|[ée]puis[ée]|rupture|hors stock|indispon[ií]|(?:plus|pas|non?|não) (?:en stock|dispon[ií])"
    r"|esaurit|agotad|sin (?:stock|existencias)|fuera de stock|esgotad|(?:sem|fora de) e?sto[cq]"
    r"|uitverkocht|niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar)|niedostępn|wyprzedan"
    r"|brak (?:w magazynie|na stanie|towaru)|vyprod[aá]n|vypredan|není skladem|nedostupn"
    r"|stokta yok|tükendi|epuizat|slutsåld|slut i lager|(?:ej|inte) i lager|u[dt]solgt"
    r"|ikke på lager|loppuunmyyty|ei varastossa|elfogyott|nincs (?:raktáron|készleten)"
    r"|εξαντλ|μη διαθέσιμ|не[т ] ?в наличии|нет на складе|отсутствует|закончил|распродан"
    r"|снят с произв|немає в наявності|изчерпан|售完|售罄|[缺无無][貨货]|売り?切|完売"
    r"|在庫(?:切れ|なし)|품절|غير متوفر|نفد|نفذت|ناموجود|אזל|hết hàng|stok habis|สินค้าหมด"
)
_NONE_LEFT = (
    r"(?<![\d.,])0 (?:\w{1,8}\.? )?(?:in stock|available|left|auf lager|en stock|в наличии)"
    r"|(?:stock|availability|available|bestand|наличии|остаток) ?: ?0(?![\d.,-])"
)
# What a shop offers in place of its cart button.
_AWAITED = (
    r"coming soon|notify me$|(?:notify|e-?mail|alert) me when(?!.*price)"
    r"|when (?:it.s )?(?:back in stock|available)"
    r"|back in stock soon|(?:demnächst|bald) (?:wieder )?(?:verfügbar|erhältlich|lieferbar)"
    r"|benachrichtigen, (?:wenn|sobald)|bientôt disponible|prévenez-moi|pr[oó]ximamente"
    r"|disponible pronto|volverá a estar|(?:av[ií]s[ae]-?me|avvisami)(?!.*(?:pre[czç]|baj))"
    r"|prossimamente"
    r"|em breve$|binnenkort"
    r"|powiadom o dostępności|(?:сообщить|уведомить) о поступлении|ожидается|скоро в продаже"
    r"|入荷待ち|到[貨货]通知"
)
_IN_STOCK = (
    r"\bin[ _-]?stock|limited ?availability|^(?:online|instore)only$"
    r"|low stock|\bonly \d+ left|\d available\b"
    r"|^(?:availability: ?)?available(?: now| for order)?[.!]?$|ready to ship"
    r"|auf lager|lieferbar|vorrätig|sofort (?:verfügbar|versandfertig)|\be[nm] e?sto(?:ck|que)"
    r"|^dispon[ií](?:ble|bile|vel)[.!]?$|disponibilità immediata|hay existencias|\d disponib"
    r"|op voorraad|^dostępny|w magazynie|sklad[eo]m|stokta|[iî]n stoc\b|\b(?:i|på) lager"
    r"|varastossa|raktáron|készleten|διαθέσιμο|в наличии|в наявності|в наличност|在庫あり"
    r"|[有现現][貨货]|재고 ?있음|متوفر|במלאי|còn hàng"
)
# The first that fits decides: "not in stock" holds "in stock", and a back order is both.
_WORDINGS: tuple[tuple[Availability, re.Pattern[str]], ...] = (
    ("InStock", re.compile(r"in stock \(can be backordered")),
    ("PreOrder", re.compile(_PRE_ORDER)),
    ("OutOfStock", re.compile(f"{_GONE}|{_NONE_LEFT}|{_AWAITED}")),
    ("InStock", re.compile(_IN_STOCK)),
)
_MAX_LABEL = 300  # Characters.


def read_stock(text: str) -> Availability | None:
    """What a short label says. The caller decides whether it is about the product."""
    return _read_label(text[:_MAX_LABEL])


@lru_cache(maxsize=8192)  # A shop's pages repeat the same few labels.
def _read_label(text: str) -> Availability | None:
    label = " ".join(text.lower().split()).rpartition("schema.org/")[2]
    return next((state for state, wording in _WORDINGS if wording.search(label)), None)
