"""What happens to the model shop: real changes, which last, and faults, which last one crawl."""

from dataclasses import replace

from tests.shops.model import NOTICE, SECTIONS
from tests.shops.offline import Redirect

COLOURS = ("Red", "Blue", "Green", "Grey")


def listed(shop):
    return [ware for ware in shop.wares if ware.is_listed]


def reprice(shop, random):
    ware = random.choice(shop.wares)
    ware.price = round(ware.price * random.uniform(0.9, 1.1), 2)


def add(shop, random):
    shop.add()


def drop(shop, random):
    shop.dropped.append(ware := random.choice(shop.wares))
    shop.wares.remove(ware)
    if random.random() < 0.4:
        shop.overrides[ware.path] = Redirect(f"/category/{ware.section}")


def bring_back(shop, random):
    taken = {ware.path for ware in shop.wares}
    if free := [ware for ware in shop.dropped if ware.path not in taken]:
        shop.dropped.remove(ware := random.choice(free))
        shop.overrides.pop(ware.path, None)
        ware.is_listed = True
        shop.wares.append(ware)


def unlist(shop, random):
    # One that is new or has moved, and is listed nowhere, could not be found.
    known = [ware for ware in shop.wares if ware.path in shop.served]
    if known and len(listed(shop)) > len(shop.wares) - 2:
        random.choice(known).is_listed = False


def retitle(shop, random, ware=None):
    ware = ware or random.choice(shop.wares)
    ware.name = f"{ware.name} {random.choice(['deluxe', 'classic', 'by hand', 'new edition'])}"


def move(shop, random, ware=None, redirects=None):
    ware = ware or random.choice(listed(shop))
    old, ware.path = ware.path, f"/p/{random.randrange(10**6)}"
    if random.random() < 0.5 if redirects is None else redirects:
        shop.overrides[old] = Redirect(ware.path)
    ware.is_listed = True


def relaunch(shop, random, redirects=None):
    """Every address changes, and a third of the titles and prices."""
    redirects = random.random() < 0.5 if redirects is None else redirects
    for ware in shop.wares:
        move(shop, random, ware, redirects)
    for ware in shop.wares[::3]:
        retitle(shop, random, ware)
        ware.price = round(ware.price + 0.5, 2)


def reuse_an_address(shop, random):
    shop.wares.remove(old := random.choice(listed(shop)))
    shop.add().path = old.path
    shop.served.discard(old.path)


def change_variants(shop, random):
    ware = random.choice(shop.wares)
    if not (ware.variants and shop.has_markup):
        return
    colour = random.choice(COLOURS[1:])  # The first stays, as the row that is watched.
    if ware.variants.pop(colour, False) is False:
        ware.variants[colour] = ware.sku and f"{ware.sku}-{colour}"


CHANGES = (
    *(reprice, add, drop, bring_back, unlist, retitle, move) * 2,
    *(relaunch, reuse_an_address, change_variants, change_variants),
)


def _on_some_pages(answer, of=listed):
    def fault(shop, random):
        share = random.choice([0.1, 0.5, 1])
        hit = {ware.path: ware for ware in of(shop) if random.random() < share}
        return lambda path, cookies: answer(shop, hit[path]) if path in hit else None

    return fault


def _on_a_listing(answer):
    def fault(shop, random):
        hit = f"/category/{random.choice(SECTIONS)}{random.choice(['', '?page=2'])}"
        return lambda path, cookies: answer if path == hit else None

    return fault


def _on_second_pages(answer):
    def fault(shop, random):
        return lambda path, cookies: answer(shop, path) if path.endswith("?page=2") else None

    return fault


def _repeating_pages(shop, random):
    return lambda path, cookies: shop.answer(path.partition("?")[0])


def _shuffled_pages(shop, random):
    def hook(path, cookies):
        section, _, number = path.removeprefix("/category/").partition("?page=")
        wares = [ware for ware in listed(shop) if ware.section == section]
        random.shuffle(wares)
        return shop.listing(section, wares, int(number or 1)) if wares else None

    return hook


def _in_another_currency(shop, random):
    def hook(path, cookies):
        page = shop.answer(path)
        return page.replace("EUR", "PLN") if isinstance(page, str) else None

    return hook


def _in_cents(shop, random):
    pages = {ware.path: shop.page(replace(ware, price=100 * ware.price)) for ware in shop.wares}
    return lambda path, cookies: pages.get(path)


def _emptied_listings(shop, random):
    empty = shop.frame("Nothing", "<h1>Nothing here yet</h1>")
    return lambda path, cookies: empty if path.startswith("/category/") else None


def _behind_a_login(shop, ware):
    page = shop.page(replace(ware, price=None))
    return page.replace("<button>Add to cart</button>", "<p>Log in to see prices</p>")


FAULTS = {
    "errors": _on_some_pages(lambda shop, ware: 500, lambda shop: shop.wares),
    "not found": _on_some_pages(lambda shop, ware: 404),
    "to the home page": _on_some_pages(lambda shop, ware: Redirect("/", 302)),
    "to a login": _on_some_pages(lambda shop, ware: Redirect("/login", 302)),
    "to another site": _on_some_pages(lambda s, ware: Redirect("https://other.example/p", 302)),
    "maintenance": _on_some_pages(lambda shop, ware: NOTICE, lambda shop: shop.wares),
    "prices behind a login": _on_some_pages(_behind_a_login),
    "a failing listing": _on_a_listing(500),
    "a listing in maintenance": _on_a_listing(NOTICE),
    "an unknown error": _on_some_pages(lambda shop, ware: shop.frame("Oh", "<h1>Oh dear</h1>")),
    "another product": _on_some_pages(lambda shop, ware: shop.page(listed(shop)[0])),
    "an emptied page": _on_second_pages(lambda shop, path: shop.frame("All", "<h1>All</h1>")),
    "back to page one": _on_second_pages(lambda shop, path: Redirect(path.partition("?")[0], 302)),
    "closed": lambda shop, random: lambda path, cookies: NOTICE,
    "no sitemap": lambda shop, random: lambda path, cookies: 403 if ".xml" in path else None,
    "repeating pages": _repeating_pages,
    "shuffled pages": _shuffled_pages,
    "emptied listings": _emptied_listings,
    "another currency": _in_another_currency,
    "prices in cents": _in_cents,
}
