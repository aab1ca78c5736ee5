"""The failure that users can act on."""


class CrawlsuiteError(Exception):
    """Its message names the cause, so it is shown without a traceback and the exit status is 1."""
