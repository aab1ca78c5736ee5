"""The project's Scrapy settings. docs/configuration.md describes the ones meant for users."""

import os
from typing import Any

from crawlsuite import __version__
from crawlsuite.config import read_overrides

# Scrapy's cookie code would otherwise have tldextract download the public suffix list.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

BOT_NAME = "crawlsuite"
SPIDER_MODULES = ["spiders"]
SPIDER_LOADER_CLASS = "crawlsuite.runs.spider_loader.WorkingFolderLoader"
COMMANDS_MODULE = "crawlsuite.commands"
ADDONS = {"crawlsuite.middlewares.addon.Fetching": 0, "crawlsuite.runs.addon.Runs": 1}

ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 64 * 1024 * 1024
DOWNLOAD_TIMEOUT = 30
# Scrapy counts a response until it is garbage-collected, and stalls for seconds on reaching this
# limit. Our spiders bound their own pages in flight.
RESPONSE_MAX_ACTIVE_SIZE = 0
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# Each of these costs time on every page or at start-up, for nothing that our spiders use.
REFERER_ENABLED = False
WARN_ON_GENERATOR_RETURN_VALUE = False

FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"  # For -o. Scrapy warns that its own default will change.

# A run shows its own progress and ends with its own account.
LOG_LEVEL = "INFO"
LOG_LEVELS = dict.fromkeys(
    (
        "scrapy.addons",
        "scrapy.core.engine",
        "scrapy.middleware",
        "scrapy.utils.log",
        "scrapy-playwright",
    ),
    "WARNING",
)
LOG_FORMATTER = "crawlsuite.runs.progress.LeanLogFormatter"
LOGSTATS_INTERVAL = 0
STATS_DUMP = False
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"

# These can also be set in the environment and in .env.
options: dict[str, Any] = {
    "APP_DATABASE_URL": "app.db",
    "APP_ZMQ_CRAWLERS_SUB": "tcp://127.0.0.1:5550",
    "APP_ZMQ_SECRET_KEY": None,
    "APP_ZMQ_CLIENT_KEYS": None,
    "APP_ZMQ_SERVER_KEY": None,
    "APP_ZMQ_INSECURE": False,
    "APP_SCRAPYD_URLS": None,
    "APP_JOBS_PER_NODE": 4,
    "APP_EMBEDDING_MODEL": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "APP_EMBEDDING_PROMPT": "name",
    "APP_CURRENCY": None,
    "APP_RATES": None,
    "STALE_AFTER_DAYS": 14,
    "RATE_STALE_AFTER_DAYS": 120,
    "PRICE_TARGET": "median",
    "PRICE_OFFSET_PERCENT": 0,
    "MIN_MARGIN_PERCENT": 10,
    "VAT_PERCENT": 0,
    "APP_NOTIFY_URLS": None,
    "ALERT_PERCENT": 3,
    "PROXY_URL": None,
    "ZYTE_SMARTPROXY_APIKEY": None,
    "USER_AGENT": f"crawlsuite/{__version__}",
    "BROWSERS": 4,
    "BROWSER_PATH": None,
    "LISTING_CONCURRENT": None,  # 30 through a proxy or to a base_url, else 8.
    "PA_SKIP_OVERLAP_THRESHOLD": 0.80,
    "GLOBAL_DEDUP_THRESHOLD": 0.10,
    "SHOP_PLATFORMS": True,
    "ARTICLE_BATCH_SIZE": 5,
    "ARTICLE_TIMEOUT": 10,
    "CRAWLER_API_URL": None,
    "CRAWLER_API_TOKEN": None,
    "MATCH_TOP_K": 10,
    "MATCH_THRESHOLD": 0.8,
}
globals().update(options | read_overrides(options))
