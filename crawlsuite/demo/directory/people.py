"""Invented attorneys. Everything about one follows from the UUID."""

import random
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

TIERS = ("poap", "eoap", "basic")

_GIVEN = "Ada Boris Carmen Dev Elena Farid Grace Hiro Imani José Kim Leah Miles Noor Omar Zoë"
_FAMILY = "Abara Brandt Castell Dunmore Eklund Fujii Garrow Haddad Ibarra Muñoz O'Dell Petrov Quill"
_STREETS = ("Acacia Avenue", "Harbor Boulevard", "Juniper Street", "Mesa Drive")
_SCHOOLS = ("Arroyo School of Law", "Pacific Crest Law School", "Sierra College of Law")


@dataclass(frozen=True, slots=True)
class Person:
    uuid: str
    name: str
    selection: str
    school: str
    licensed: int
    phone: str
    firm: str
    firm_uuid: str
    street: str
    zip_code: str
    latitude: str
    longitude: str

    @property
    def path(self) -> str:
        return f"/california/los-angeles/lawyer/{_slug(self.name)}/{self.uuid}.html"

    @property
    def firm_path(self) -> str:
        return f"/california/los-angeles/lawfirm/{_slug(self.firm)}/{self.firm_uuid}.html"

    @property
    def website(self) -> str:
        return f"https://{_slug(self.firm)}.example/"


def new_uuid(rng: random.Random) -> str:
    return str(UUID(int=rng.getrandbits(128), version=4))


def tier(uuid: str) -> str:
    """One person in seven pays for a place near the top."""
    return "poap" if uuid < "18" else "eoap" if uuid < "25" else "basic"


def is_paid(uuid: str) -> bool:
    return tier(uuid) != "basic"


@lru_cache(maxsize=50_000)
def person(uuid: str) -> Person:
    rng = random.Random(uuid)
    family, partner = rng.sample(_FAMILY.split(), 2)
    return Person(
        uuid=uuid,
        name=f"{rng.choice(_GIVEN.split())} {rng.choice('ABCDEFGHJKLM')}. {family}",
        selection="Rising Stars" if rng.random() < 0.3 else "Super Lawyers",
        school=rng.choice(_SCHOOLS),
        licensed=rng.randint(1975, 2015),
        phone=f"213-555-01{rng.randrange(100):02}",
        firm=f"{family} & {partner} LLP",
        firm_uuid=new_uuid(rng),
        street=f"{rng.randint(100, 9999)} {rng.choice(_STREETS)}",
        zip_code=f"900{rng.randint(10, 79)}",
        latitude=f"{rng.uniform(33.9, 34.2):.6f}",
        longitude=f"{rng.uniform(-118.5, -118.2):.6f}",
    )


def _slug(name: str) -> str:
    return "-".join("".join(c for c in name.lower() if c == " " or "a" <= c <= "z").split())
