"""What a reader of a hub's figures has to know about them."""

from crawlsuite.loading.queries.unfinished import in_hub, unfinished_loads
from crawlsuite.reports.money import money_of
from crawlsuite.reports.policy import Policy


def warnings_of(hub_id: int, policy: Policy | None = None) -> list[str]:
    """What the figures lack or take for granted, each with its remedy."""
    money = money_of(hub_id, policy or Policy())
    return [*unfinished_loads(in_hub(hub_id)), *money.warnings(), *money.caveats()]
