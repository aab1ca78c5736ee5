from scrapy.commands import list as scrapys

from crawlsuite.cli.help import DocumentedCommand


class Command(DocumentedCommand, scrapys.Command):
    """List the spiders, with yours from the working folder's spiders/.

    crawlsuite list
    """
