"""The scrapyd that a bridge starts when none is configured. It runs as a `Child`."""

from pathlib import Path
from typing import Any

from crawlsuite.jobs.children import tell_parent

PROJECT = "crawlsuite-bridge"


def serve(options: dict[str, str]) -> None:
    from scrapyd.app import application
    from scrapyd.config import Config
    from twisted.application.internet import TCPServer
    from twisted.application.service import IService
    from twisted.internet import reactor as installed_reactor
    from twisted.internet import task
    from twisted.internet.defer import ensureDeferred

    reactor: Any = installed_reactor
    folder, config = Path(options["folder"]), Config()
    for queue in folder.glob("dbs/*.db"):  # Our own table is the queue that counts.
        queue.unlink()
    config.cp["settings"] = {PROJECT: "crawlsuite.settings"}
    config.cp["scrapyd"].update(
        {name: str(folder / name.removesuffix("_dir")).replace("%", "%%") for name in _FOLDERS},
        bind_address="127.0.0.1",
        http_port="6800",
        unix_socket_path="",
        username=options["username"],
        password=options["password"],
        poll_interval="0.05",
        max_proc="64",
        jobs_to_keep="50",
        items_dir="",
        jobs_dir="",
    )
    service: Any = IService(application(config))
    web: Any = next(part for part in service if isinstance(part, TCPServer))
    web.disownServiceParent()  # We listen on any free port, which the configuration cannot ask for.
    port = reactor.listenTCP(0, *web.args[1:], **web.kwargs)
    service.startService()
    tell_parent(str(port.getHost().port))

    async def let_crawls_end() -> None:
        while service.getServiceNamed("launcher").processes:
            await task.deferLater(reactor, 0.05)

    reactor.addSystemEventTrigger("before", "shutdown", lambda: ensureDeferred(let_crawls_end()))
    reactor.run()


_FOLDERS = ("dbs_dir", "eggs_dir", "logs_dir")
