"""What the page may ask for, and what its buttons do."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Literal

from aiohttp import web
from pydantic import BaseModel, Field
from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs import reviews, stores
from crawlsuite.jobs.health import store_health
from crawlsuite.jobs.queries.health import keep_hold
from crawlsuite.jobs.queries.pairs import benchmark_in, describe_products
from crawlsuite.matching.matcher import Matcher
from crawlsuite.matching.queries.scores import claimants
from crawlsuite.matching.queries.verdicts import verdicts
from crawlsuite.reports.page.data import Figures
from crawlsuite.reports.page.render import render, to_json
from crawlsuite.reports.queries.overview import Values
from crawlsuite.server.board import Board
from crawlsuite.server.tasks import Tasks
from crawlsuite.shops.queries.stores import stores_of
from crawlsuite.storage.models import LARGEST_ID, Benchmark, Store

Id = Annotated[int, Field(ge=1, le=LARGEST_ID)]


class Ours(BaseModel):
    benchmark_id: Id


class Verdict(Ours):
    product_id: Id
    verdict: Literal["confirm", "reject", "undo"]


class NewOffer(Ours):
    url: str


class NewStore(BaseModel):
    url: str
    name: str = ""
    is_only_page: bool = False


class Refresh(BaseModel):
    store_id: Id | None = None


class Pause(BaseModel):
    store_id: Id
    is_paused: bool


class Hold(BaseModel):
    store_id: Id
    hold: str
    is_accepted: bool


class Period(BaseModel):
    since: Annotated[int, Field(ge=1, le=3660)] | datetime = Field(union_mode="left_to_right")


class Routes:
    def __init__(self, settings: BaseSettings, overrides: Mapping[str, str], hub_id: int) -> None:
        self._settings, self._hub_id = settings, hub_id
        self._figures, self._matcher = Figures(hub_id, settings), Matcher(settings)
        self.board, self.tasks = Board(self._figures), Tasks(overrides)
        self._page = render(None)

    def table(self) -> list[web.RouteDef]:
        questions = self.report, self.pulse, self.news, self.details
        buttons = self.verdict, self.offer, self.store, self.pause, self.refresh, self.hold
        return [
            web.get("/{token}/", self.page),
            *(web.get(f"/{{token}}/{each.__name__}", each) for each in questions),
            *(web.post(f"/{{token}}/{each.__name__}", each) for each in buttons),
        ]

    async def page(self, _: web.Request) -> web.Response:
        return web.Response(text=self._page, content_type="text/html")

    async def report(self, _: web.Request) -> web.Response:
        return web.json_response(text=await self.board.report())

    async def pulse(self, _: web.Request) -> web.Response:
        """What the page asks every few seconds. A crawl's checkpoints change no figure."""
        task = self.tasks.latest
        version = None if self.tasks.is_running else await self.board.version()
        crawls = await self.board.crawls()
        return _answer(version=version, is_behind=self.board.is_behind, task=task, crawls=crawls)

    async def news(self, request: web.Request) -> web.Response:
        since = Period.model_validate(dict(request.query)).since
        return _answer(**await self.board.news(str(since)[:19]))

    async def details(self, request: web.Request) -> web.Response:
        asked = Ours.model_validate(dict(request.query))
        return _answer(**await self.board.call(self._details, asked.benchmark_id))

    async def verdict(self, request: web.Request) -> web.Response:
        asked = Verdict.model_validate_json(await request.read())
        await self.board.call(self._benchmark, asked.benchmark_id)
        return await self._decide(asked.verdict, asked.benchmark_id, asked.product_id)

    async def offer(self, request: web.Request) -> web.Response:
        asked = NewOffer.model_validate_json(await request.read())
        url = reviews.web_address(asked.url)
        ours = await self.board.call(self._benchmark, asked.benchmark_id)
        if product_id := await self.board.call(reviews.product_at, url, ours):
            return await self._decide("confirm", ours.id, product_id)
        self.tasks.start("Reading the offer", "offer", benchmark_id=ours.id, url=url)
        return _answer()

    async def store(self, request: web.Request) -> web.Response:
        store = await self.board.change_stores(
            self._add, NewStore.model_validate_json(await request.read())
        )
        return _answer(message=f"{store.name} is tracked. Refresh it to read its prices.")

    async def pause(self, request: web.Request) -> web.Response:
        asked = Pause.model_validate_json(await request.read())
        store = await self.board.call(self._store, asked.store_id)
        await self.board.change_stores(stores.pause_store, store, asked.is_paused)
        return _answer(message=f"{store.name} is {'paused' if asked.is_paused else 'resumed'}.")

    async def refresh(self, request: web.Request) -> web.Response:
        if store_id := Refresh.model_validate_json(await request.read()).store_id:
            store = await self.board.call(self._store, store_id)
            self.tasks.start(f"Refreshing {store.name}", "refresh", store_ids=[store.id])
        else:
            ids = [store.id for store in await self.board.call(stores_of, self._hub_id)]
            self.tasks.start("Refreshing all stores", "refresh", store_ids=ids)
        return _answer()

    async def hold(self, request: web.Request) -> web.Response:
        asked = Hold.model_validate_json(await request.read())
        store = await self.board.call(self._store, asked.store_id)
        run = (await self.board.call(store_health, store))["whole"]
        if not run or asked.hold not in (problem["hold"] for problem in run["problems"]):
            raise CrawlsuiteError(f"{store.name} has no such hold now.")
        if asked.is_accepted:
            if (await self.board.call(stores.coverage_of, store)).is_paused:
                raise CrawlsuiteError(f"Resume {store.name} first: accepting reads it again.")
            self.tasks.start(
                f"Reading {store.name} again", "refresh", store_ids=[store.id], hold=asked.hold
            )
            return _answer()
        await self.board.change_stores(keep_hold, run["id"], asked.hold)
        return _answer(message=f"The stored data of {store.name} stays as it is.")

    async def _decide(self, verdict: str, benchmark_id: int, product_id: int) -> web.Response:
        call = self.board.call
        pair = {"benchmark_id": benchmark_id, "product_id": product_id}
        was = (await call(verdicts, self._hub_id)).get((benchmark_id, product_id))
        undo = next(word for word, is_same in reviews.VERDICTS.items() if is_same is was)
        message = await call(reviews.give_verdict, self._matcher, verdict, benchmark_id, product_id)
        revised = await self.board.revise({benchmark_id, *await call(claimants, [product_id])})
        return _answer(message=message, revised=revised, undo=pair | {"verdict": undo})

    def _details(self, benchmark_id: int) -> Values:
        decided = verdicts(self._hub_id).items()
        rejected = (theirs for (ours, theirs), same in decided if ours == benchmark_id and not same)
        return self._figures.details(self._figures.compare([benchmark_id])) | {
            "near_misses": self._figures.near_misses([benchmark_id]),
            "rejected": describe_products(rejected),
        }

    def _add(self, asked: NewStore) -> Store:
        name = asked.name.strip() or None
        if asked.is_only_page:
            return stores.add_pages(self._settings, [asked.url], name, self._hub_id)[0]
        return stores.add_shop(self._settings, asked.url, name, self._hub_id)

    def _benchmark(self, benchmark_id: int) -> Benchmark:
        if found := benchmark_in(self._hub_id, benchmark_id):
            return found
        raise CrawlsuiteError("That product is no longer in our price list.")

    def _store(self, store_id: int) -> Store:
        if found := next((each for each in stores_of(self._hub_id) if each.id == store_id), None):
            return found
        raise CrawlsuiteError("That store has been removed.")


def _answer(**values: object) -> web.Response:
    return web.json_response(values, dumps=to_json)
