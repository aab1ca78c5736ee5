"""Tells an article from a notice that stands in its place.

A topic proves nothing, since articles are written about cookies and errors too. A notice speaks to
the visitor in stock phrases, outside quotation marks, and says little besides.
"""

import re
from enum import StrEnum
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from crawlsuite.articles.reading.titles import TITLE_SEPARATOR


class Notice(StrEnum):
    CHALLENGE = "a challenge"
    SCRIPT = "a notice to enable JavaScript"
    ERROR = "an error page"
    LOGIN = "a login wall"
    COOKIES = "a cookie notice"


class _Wording(NamedTuple):
    headlines: str  # A whole title or sentence.
    phrases: str  # Anywhere in a sentence.
    topic: str  # Marks the rest of a notice, once a headline or phrase is found.


# In lower case. `~` stands for a few words.
_WORDINGS = {
    Notice.CHALLENGE: _Wording(
        "just a moment|one moment,? please|attention required|security check|one more step"
        "|are you a (robot|human)|access to this page has been denied|pardon our interruption"
        "|request (rejected|blocked|unsuccessful)|making sure you're not a bot"
        "|bot (check|verification)"
        "|один момент|вы не робот|nur einen moment|einen moment bitte|un instant|un momento"
        "|请稍候|安全验证",
        r"(verify|verifying|confirm|prove) (that )?you('re| are) (a )?(human|not a (ro)?bot)"
        r"|^checking (your browser|if the site connection)"
        r"|ray id:? [0-9a-f]{6}|^(cloudflare )?ray id"
        r"|needs to review the security of your|complete the security check|you have been blocked"
        r"|unusual (traffic|activity) from your"
        r"|requested url was rejected|support id is|incident id|you are seeing this because"
        r"|(made|making|sent|sending) too many requests|press (and|&) hold to confirm"
        r"|^performing security verification|think you were a bot"
        r"|подтвердите,? что~(не робот|человек|вы)|^провер\w+ (вашего )?браузера"
        r"|bestätigen sie, dass sie~(mensch|roboter)|(vérifi|confirm)\w+ que vous~(humain|robot)"
        r"|(verifi|confirm|comprueb)\w+ que~(humano|robot)|(确认|验证)您是(否是)?真人|请完成~验证",
        "security|cloudflare|browser|bots?\\b|captcha|seconds"
        "|try again|wait|administrator|scrap|protect|proof"
        "|block|request|network|verif|site owner"
        r"|\baction|attacks|unable to access"
        "|браузер|безопасн|запрос|sicherheit|sekunden|sécurité|seconde|seguridad|segundos|安全|几秒",
    ),
    Notice.SCRIPT: _Wording(
        "javascript (is )?(required|disabled|not available)|enable javascript",
        "(please|you need to|you must|you'll need to|^) ?"
        "(enable|turn on|activate) (javascript|js)\\b"
        "|(this|our) (web ?)?(site|app|application|page)~(requires|needs|without|with) javascript"
        "|work properly without javascript|javascript (is|seems to be|appears to be) (currently )?"
        "(disabled|turned off|not enabled) (in|on) (your|this)"
        "|^javascript (is required|must be enabled)"
        "|your browser~(not|n't) support javascript|you have javascript (disabled|turned off)"
        "|(включите|включить|разрешите)~javascript|в вашем браузере~javascript"
        "|для~работы~(необходим|нужен|требуется)~javascript|seite (benötigt|erfordert) javascript"
        "|ce site (nécessite|requiert) javascript|este sitio~(requiere|necesita) javascript"
        "|aktivieren? (sie|bitte)~javascript|(bitte|sie müssen) javascript~aktivieren"
        "|(activez|(veuillez|devez|merci d') ?activer)~javascript"
        "|(activ[ae]|habilit[ae]|(debes?|necesitas?) (activar|habilitar)) (el )?javascript"
        "|(请|您需要|你需要)~(启用|开启|打开) ?javascript",
        "javascript|browser|enable|браузер|navigateur|navegador|浏览器",
    ),
    Notice.ERROR: _Wording(
        r"((oops|sorry|error|http|ошибка|fehler|erreur|[45]\d\d)\W*)*"
        r"([45]\d\d|error|ошибка|fehler|erreur"
        r"|((the )?(page|file|article|post|content|site) )?not found"
        r"|nothing found|forbidden|unauthorized|access denied|internal server error|bad gateway"
        r"|gateway time-?out|too many requests|(service|page|site) (temporarily )?unavailable"
        r"|database error|error establishing a database connection|rate limit(ed| exceeded)"
        r"|(content )?(unavailable|not available)( in your \w+| for legal reasons)?"
        r"|something went wrong|(site |website )?(under|down for) (maintenance|construction)"
        r"|maintenance mode|we'll be (right )?back( soon)?|account suspended|welcome to nginx"
        r"|(страница|статья) не найдена|доступ (запрещ[её]н|ограничен)|технические работы"
        r"|seite nicht gefunden|zugriff verweigert|wartungsarbeiten"
        r"|page (introuvable|non trouvée)|accès (refusé|interdit)|site en maintenance"
        r"|página no encontrada|acceso denegado|sitio en mantenimiento"
        r"|页面(不存在|未找到)|找不到页面|访问被拒绝|拒绝访问|(网站|系统)维护中)(\W*[45]\d\d)?",
        r"(?<!when the )(?<!if the )"
        r"(page|article|content) (that )?you('re| are| were|'ve| have)? "
        r"(looking for|requested|trying)"
        r"|^(\w+\W+)?(this|that|the requested) (page|url|article|resource|content)~"
        r"(not found|(not|n't) (be found|exist|available)|no longer|been (re)?moved|unavailable)"
        r"|we (can't|cannot|couldn't|could not)( seem to)? find (th\w+ page|what you)"
        r"|you (don't|do not) have permission to (access|view)|^it looks like nothing was found"
        r"|(we('re| are)|(this|our) (web)?site is)~"
        r"(undergoing|performing|down for|under)~maintenance"
        r"|(this|the) domain( name)?( \S+)? (is|may be) (for sale|parked)|buy this domain"
        r"|^this (domain|account) has (expired|been suspended)|^the server encountered an internal"
        r"|(this|our) ((web)?site|content|service) is~(unavailable|not available)"
        r"|there has been a critical error on|(could not|unable to) connect to (the )?database"
        r"|^application error: a|^an? (unexpected )?error (has )?occurred\W*$"
        r"|(запрашиваем|запрошенн|так)\w+ (вами )?страниц\w~(не найдена|не существует|нет|удалена)"
        r"|на сайте (ведутся|проводятся) технические|(этот )?домен (прода[её]тся|припаркован)"
        r"|(gesuchte|angeforderte|diese) seite~(nicht gefunden|existiert~nicht)"
        r"|diese domain~(verkauf|kaufen)"
        r"|page (que vous (re)?cherchez|demandée)|cette page n'existe"
        r"|ce (nom de )?domaine est à vendre"
        r"|página (que (busca|estás? buscando)|solicitada)"
        r"|esta página no existe|este dominio está~venta"
        r"|[您你]~的页面~(不存在|删除|未找到)|(该|此)域名~出售",
        r"page|url|link|search|try again|sorry|apolog|server|contact|back|domain|maintenance|error"
        r"|your (region|country|location)|readers|solution|committed"
        r"|patience|страниц|поиск|главн|позже|извин|домен|seite|suche|später|recherche|accueil"
        r"|página|inicio|dominio|页|稍后|域名",
    ),
    Notice.LOGIN: _Wording(
        "(please )?(log ?in|sign in)( to your account)?|(login|subscription) required"
        "|(subscribers|members) only|вход|авторизация|anmelden|connexion|iniciar sesión|登录",
        r"(^|please |you (must|need to|have to) )(log ?in|sign (in|up)|subscribe|register"
        r"|create an? (free )?account|become a (member|subscriber))\b~to "
        r"(continue|keep reading|read|view|see|access|unlock)"
        r"|you (must|need to) be (logged|signed) in"
        r"|^this (article|content|story|post|page) is~(for|to) (\w+ )?(subscribers|members|users)"
        r"|^to (continue|keep) reading"
        r"|you('ve| have) (reached|read|used)~(free|limit of)~(article|stor)"
        r"|^already (a subscriber|a member|have an account)|^forgot (your )?password"
        r"|(войдите|авторизуйтесь|зарегистрируйтесь|подпишитесь|оформите подписку)~чтобы"
        r"|чтобы (продолжить|прочитать|читать)~(войдите|авториз|подпи)|доступ\w+ только~подписчик"
        r"|melden sie sich~an, um|um weiterzulesen|nur für abonnenten|^passwort vergessen"
        r"|(connectez|abonnez|inscrivez)-vous pour|réservée? aux abonnés|veuillez vous connecter"
        r"|(inici[ae] sesión|suscríb[ae][st]e|regístr[ae][st]e)~para|exclusivo para suscriptores"
        r"|请先?登录|(登录|订阅)后~(查看|阅读)",
        r"log ?in|sign (in|up)|subscri|account|password|member|access|cancel|trial|month|unlimited"
        r"|подпис|парол|аккаунт|доступ|abo|konto|passwort|compte|suscri|cuenta|登录|订阅|会员|注册",
    ),
    Notice.COOKIES: _Wording(
        "we (value|care about|respect) your privacy"
        "|before you continue( to .*)?|your privacy choices"
        "|cookie (consent|settings|notice|preferences)",
        r"(\bwe|(this|our) (web ?)?site)( and our~partners)?( also)? (uses?|store)\b~cookies"
        r"|we and our~partners~(store|process|use)|you (agree|consent) to~cookies"
        r"|^(accept|allow|reject)( all)? cookies\W*$|(мы используем|сайт использует)~(cookie|куки)"
        r"|вы соглашаетесь~(cookie|куки)"
        r"|(wir|(diese|unsere) webse?ite)~(verwende|nutz|setz)~cookies"
        r"|(nous~utilisons|(ce|notre) site~utilise)~cookies"
        r"|(utilizamos|usamos|(este|nuestro) sitio~(utiliza"
        r"|usa))~cookies|(我们|本网?站)使用~cookie",
        r"cookie|consent|privacy|accept|reject|partner|personali[sz]|preferences|settings|advertis"
        r"|\bads\b|your (data|choice|device|experience)|куки"
        r"|соглас|конфиденц|настро|zustimm|einwillig"
        r"|datenschutz|akzept|einstellung|confidentialité|partenaire|acept|privacidad"
        r"|同意|隐私|接受",
    ),
}
_QUOTED = re.compile(r'["“«„「`][^"“”«»„「」`\n]{0,200}["”»“」`]|^>.*', re.MULTILINE)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?…])\s+|(?<=[。！？])|\n")
_SENTENCE_END = re.compile(r"(?<![.])[.!?。！？][\"”»)]?$")
_SMALL_PRINT = re.compile(r"©|^copyright\b|all rights reserved|^(loading|please wait|загрузка)\b")
_IDEOGRAPH = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_ADDRESS = re.compile(
    r"\b(you|your|we|our|please|вы|вас|ваш\w*|мы|sie|ihre?\w?|wir|vous|votre|nous|nos|tus?|usted)\b"
    r"|您|我们|请"
)

# Lengths are in letters; an ideograph counts as three.
_LONGEST_NOTICE = 5000
_LONGEST_LABEL = 60  # A line with no full stop, such as a button or a menu entry.
_SHORTEST_ARTICLE = 60  # Beside a notice.
_LONGEST_ASIDE = 250  # What a notice may say off its topic.


def find_notice(text: str, *titles: str | None) -> Notice | None:
    """The kind of notice that this text is. None for an article."""
    if len(text) > _LONGEST_NOTICE:
        return None
    sentences, names = _sentences(text), _names(titles)
    return next((kind for kind in Notice if _reads_as(kind, sentences, names)), None)


def is_error_title(*titles: str | None) -> bool:
    return any(map(_patterns(Notice.ERROR)[0].fullmatch, _names(titles)))


def opens_with_error(text: str) -> bool:
    """Whether it starts by telling the visitor so, whatever other stories it goes on to offer."""
    return any(map(_patterns(Notice.ERROR)[1].search, _sentences(text[:_LONGEST_ASIDE])))


def has_prose(text: str) -> bool:
    """Whether there is more than labels, a spinner's caption and small print."""
    sentences = _sentences(text)
    return any(map(_is_prose, sentences)) or _length(sentences) > _LONGEST_LABEL


def _reads_as(kind: Notice, sentences: list[str], names: list[str]) -> bool:
    headline, phrase, topic = _patterns(kind)
    stock = [s for s in sentences if phrase.search(s) or headline.fullmatch(_bare(s))]
    titled = any(map(headline.fullmatch, names))
    if not (stock or titled):
        return False
    others = [s for s in sentences if s not in stock and _is_prose(s)]
    if not titled and not any(map(phrase.search, stock)):
        # A lone "Sign in" or "404" may be a menu entry or an article's subheading.
        if others and (stock[0] != sentences[0] or kind is Notice.LOGIN):
            return False
        titled = True
    off_topic = _length([s for s in others if not topic.search(s)])
    # What speaks neither to the visitor nor for the site is reporting, even on the same topic.
    reporting = _length([s for s in others if not _ADDRESS.search(s)])
    spoken = _length(stock + others) - reporting
    if reporting > max(spoken, _LONGEST_ASIDE / 2) and kind is not Notice.CHALLENGE:
        return False
    if kind is Notice.COOKIES and not titled:
        opening = takewhile(lambda s: not topic.search(s), sentences)
        if _length([s for s in opening if s in others]) >= _SHORTEST_ARTICLE:
            return False  # An article with a banner after it.
    allowed = _LONGEST_ASIDE if titled and stock else (_length(stock + others) - off_topic) / 2
    return off_topic < max(allowed, _SHORTEST_ARTICLE)


@cache
def _patterns(kind: Notice) -> list[re.Pattern[str]]:
    return [re.compile(pattern.replace("~", ".{0,50}?")) for pattern in _WORDINGS[kind]]


def _names(titles: tuple[str | None, ...]) -> list[str]:
    parts = (part for title in titles if title for part in TITLE_SEPARATOR.split(title))
    return [_bare(_folded(part)) for part in parts]


def _folded(text: str) -> str:
    return text.lower().replace("’", "'").replace("\xa0", " ")


def _sentences(text: str) -> list[str]:
    pieces = map(str.strip, _SENTENCE_BREAK.split(_QUOTED.sub("_", _folded(text))))
    return [p for p in pieces if p and not (len(p) < _LONGEST_ASIDE and _SMALL_PRINT.search(p))]


def _bare(sentence: str) -> str:
    return sentence.strip(" #.!?…:。！？")


def _is_prose(sentence: str) -> bool:
    return bool(_SENTENCE_END.search(sentence)) or _length([sentence]) > _LONGEST_LABEL


def _length(sentences: list[str]) -> int:
    return sum(len(sentence) + 2 * len(_IDEOGRAPH.findall(sentence)) for sentence in sentences)
