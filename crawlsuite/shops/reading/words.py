"""What shops call things, in their text and in their class names. All match lower case."""

import re

from crawlsuite.extract.currencies import SIGN

# Class names and ids.
PRICE_CLASS = re.compile(r"price|preis|prix|pre[cz]z?i?o|prijs|cena|fiyat|cost|amount|money")
CURRENT_CLASS = re.compile(
    r"(?<![a-z])(?:new|now|cur|sale|our|main|deal)(?![a-z])|current|final|special|actual"
    r"|(?:our|sale|new|deal|selling)price"
)
OLD_CLASS = re.compile(
    r"(?<![a-z])(?<!has[-_])(?<!with[-_])(?<!no[-_])(?:old|was|rrp|msrp|uvp|before)(?![a-z])"
    r"|(?:old|was|list|market|orig|prev)[-_]?price|price[-_]{0,2}(?:old|was|compare)|strike"
    r"|(?:non|un)[-_]?discounted"
    r"|line-?through|crossed|compare[-_]?(?:at|price)|previous|original|barr[eé]|^price discount"
)
ASIDE_CLASS = re.compile(
    r"shipping|deliver|saving|(?<![a-z])save|econom|instal|monthly|financ|credit|warrant"
    r"|per-?unit|unit-?price|price-?per|bonus|coupon|filter|subtotal"
    r"|member|loyalty|club-?price|tier-?price|price-?tier|trade-?in|omnibus|lowest"
)
MINOR_CLASS = re.compile(r"(?<![a-z])base-?price|radio|checkbox|addon")
CENTS_CLASS = re.compile("cent|decimal|fraction")
NET_CLASS = re.compile(
    r"excl(?!usive)|(?<![a-z])(?:ex|without|no)[-_]?(?:tax|vat|gst)|netto|price[-_]+net\b"
)
REGULAR = re.compile(r"regular|normal|standard|régulier|habitual|regulär|обычная|retail")
FOREIGN_CLASS = re.compile(
    r"related|recommend|similar|up-?sell|cross-?sell|viewed|recently|carousel|sponsor|also-"
    r"|mini-?(?:cart|basket)|(?:header|top|nav)[-_]{0,2}(?:cart|basket)|suggest|bundle|accessor"
)
CARD_CLASS = re.compile(r"card|item|tile|preview|teaser|product|goods|slide")
SKU_CLASS = re.compile(
    r"sku(?![-_]?(?:prop|size|opt|sel))|reference|(?:product|item)[-_]*(?:code|number)"
)
NAME_CLASS = re.compile(r"title|name")
HIDDEN_CLASS = re.compile(r"(?:^|\s)(?:(?:is|aok)-)?(?:hidden|hide|d-none)(?:\s|$)|display: ?none")

# The words around a sum of money.
MONEY = re.compile(rf"\d\s{{0,3}}(?:{SIGN})(?![^\W\d])|[$€£]\s{{0,3}}\d|по запросу")
OLD_BEFORE = re.compile(
    r"(?:\b(?:was|rrp|msrp|uvp|pvpr?|prp|statt|antes|avant|reg|list price|old price|compare at"
    r"|originally|original price|prix conseillé|prezzo consigliato|listino|старая цена|было"
    r"|original price was|previous price|list|bisher|vorher|ehem|precio anterior|adviesprijs"
    r"|prix barré)"
    r"|原價|原价|定價|市價|정가|定価)\W{0,6}$"
)
ASIDE_BEFORE = re.compile(
    r"(?:\b(?<!free )(?<!to )(?<!в )(?<!бесплатная )(?<!kostenloser )"
    r"(?:sav(?:e|ings?)|shipping|delivery|postage|over|above|spend|under|total|subtotal|cart"
    r"|basket|approximately|versand\w*|sparen|ersparnis|livraison|économisez|dès|spedizione"
    r"|risparmi\w*|env[ií]o|ahorr\w+|portes|poupe|frete|dostawa|скидка|экономия|выгода|доставка"
    r"|рассрочк\w|кредит|корзин\w|итого|payments of|\d ?x(?: de)?"
    r"|orders? (?:of|from)|you save|(?<![^\n])tax|vat amount|deposit|pfand|trade-in"
    r"|subscri\w+(?: price)?|gift wrap\w*|per letter"
    r"|(?:members?|club|vip|loyalty|prime)(?:'s|s')?(?: price| pay| only)?|mitglieder\w*"
    r"|по карте|с картой"
    r"|(?:used|pre-owned|refurbished|open.box)(?: for)?|gebraucht|b-ware|occasion|reconditionné"
    r"|usato"
    r"|\d+ or more|\d+ ?\+|buy \d+ for|(?:ab|dès|от) \d+ (?:stück|stk|pièces|шт)\.?"
    r"|(?:lowest|niedrigster|najniższa)(?:(?!\d[.,]\d)[^\n]){0,30}"  # Up to its own sum.
    r"|le plus bas|30 (?:days|tage|dni|jours))"
    r"|會員價|会员价|運費|运费|滿|省|배송비|送料)"
    r"(?: (?:from|of|up to|от|ab|de|da))?[\s:]{0,4}$|(?:^|[\s(])[-−+(]\s?$|=\s?$"
)
ASIDE_AFTER = re.compile(
    r"[\s.*]{0,3}(?:(?:/|per |a |pro |par |al |в )\s?(?:mo\b|mon|moi|mes|mês|lun|week|мес)"
    r"|x ?\d|off\b|shipping|delivery|postage|de réduction|rabatt|cashback|бонус|以上|이상"
    r"|(?:for|with) (?:members|club|membership|prime)|members? price|for \d+\+|or more|по карте"
    r"|с картой)"
)
CURRENT_BEFORE = re.compile(
    r"\b(?:sale|now|(?:our|your|special|sale|current|deal) price(?: is)?|jetzt|ahora)[\s:]{0,4}$"
)
_NET = (
    r"(?:ex(?:cl?)?(?:uding|usive of)?|without|before|plus|\+|exkl|zzgl|ohne|sin|sem|senza|bez|без"
    r"|ekskl|fără|hors)\.? ?(?:\d\d? ?% ?)?(?:tax(?:es)?|vat|gst|mwst|ust|iva|btw|moms|mva|tva"
    r"|dph|ндс|пдв)\b"
    r"|(?:netto|net price|ht|htva|iva (?:esclusa|excluido|no incluido))\b|税抜|税別|未稅"
)
NET_BEFORE = re.compile(rf"(?<!\w)(?:{_NET})(?:[ .):]{{0,4}}|[ .)]{{0,2}}:\s)\Z")
# On the next line, a colon or a sum after the words makes them the label of that sum.
NET_AFTER = re.compile(rf"[\s(*]{{0,4}}(?:{_NET})(?![ .)]{{0,2}}:| \W?\d)")
SERVICE_LINK = re.compile(
    r"ship|deliver|versand|livraison|spedizion|env[ií]o|достав|\bvat\b|mwst|tax|review|отзыв"
    r"|cart|basket|корзин|дешевле|more|detail|guide|\bbuy|купить|wish|compar|price|цен[аеуы]"
)
BUY = re.compile(
    r"add to (?:cart|bag|basket|trolley)|buy (?:it )?now|in den (?:warenkorb|einkaufswagen)"
    r"|ajouter au panier|aggiungi al carrello|(?:añadir|agregar|adicionar) a\w? (?:la )?c|comprar"
    r"|in winkel|do koszyka|do košíku|sepete ekle|kosárba|adaug. .n co|ostoskoriin|i varukorg"
    r"|i kurv|в корзину|купить|купити|購物車|购物车|購買|购买|カートに入れる|구매하기"
    r"|장바구니 ?담기|أضف (?:إلى|الى) (?:ال)?سلة|στο καλάθι|thêm vào giỏ|הוספה לסל|в кошик"
    r"|до кошика"
)
CART_TITLE = re.compile(
    r"(?:(?:your|my|ihr|mein|votre|mon|tu|ваша|моя) )?(?:shopping )?"
    r"(?:cart|basket|bag|checkout|warenkorb|panier|carrello|carrito|carrinho|koszyk|winkelwagen"
    r"|корзина|кошик|оформление заказа)(?: ?\(.*)?"
)

# Labels of an article number: those that can mean nothing else, then the vaguer ones.
SKU_LABEL = re.compile(
    r"(?P<sure>sku|asin|артикул|арт|код (?:товар[ау]|продукта)|art(?:ikel|icle|\.)?"
    r"[ -]?(?:n[or°]|num+[bé]?e?ro?|code|id)|art\.|(?:item|product"
    r"|stock|catalog(?:ue)?|style|web) ?"
    r"(?:number|code|no|id|ref|#)|(?:bestell|produkt|vare|tuote)-?(?:nummer|numero|nr|koodi)"
    r"|(?:c[oó]d(?:ice|igo|e)?\.?|r[eé]f(?:[eé]r[eê]n[cz](?:e|ia))?\.?|id|kod|kód) "
    r"(?:d[eo]l? |du )?(?:prod[a-z]{2,5}|art[ií][a-z]{2,4}|towaru"
    r"|zboží)|n[°º] (?:de l'|d'|de )art[ií]c\w+|номер товара|cikkszám|ürün kodu"
    r"|stok kodu|商品[編编][號号]|商品番号|商品コード|[貨货][號号]|品番|상품 ?(?:번호|코드))"
    r"|r[eé]f(?:[eé]r[eê]n[cz](?:e|ia))?|c[oó]d(?:ice|igo|e)?|kod|kód"
    r"|код|(?:model|part)(?: number| no)?|модель|item|article|art"
)
# A quick test that every label passes.
SKU_HINT = re.compile(
    r"sku|asin|art|арт|код|[ck][oó]d|r[eé]f|item|produ|stock|catalog|style|nr|num|mod|мод|kood|cikk"
    r"|web|номер|[品號号]|상품"
)
