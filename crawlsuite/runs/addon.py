"""The add-on that makes a crawl a run."""

from scrapy.settings import BaseSettings

# The base tables sit below whatever a project, a spider or `-s` puts in the usual ones.
_COMPONENTS: dict[str, dict[str, object]] = {
    "EXTENSIONS_BASE": {"crawlsuite.runs.run.Run": 100, "crawlsuite.jobs.claim.ClaimJob": 110},
    "ITEM_PIPELINES_BASE": {
        "pipelines.validate.Validate": 100,
        "pipelines.persist.Persist": 900,
        "pipelines.match.Match": 950,
    },
    "FEED_EXPORTERS_BASE": {"csv": "crawlsuite.runs.output.SpreadsheetExporter"},
    "FEED_STORAGES_BASE": {
        **dict.fromkeys(("", "file"), "crawlsuite.runs.drafts.DraftStorage"),
        "stdout": "crawlsuite.runs.sinks.StdoutStorage",
    },
    # Each of these costs time on every page, for nothing that our spiders use.
    "SPIDER_MIDDLEWARES_BASE": {
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
    },
}


class Runs:
    def update_settings(self, settings: BaseSettings) -> None:
        for table, components in _COMPONENTS.items():
            settings[table].update(components, "addon")
        settings.set("ITEM_PROCESSOR", "crawlsuite.runs.processor.ItemProcessor", "addon")
