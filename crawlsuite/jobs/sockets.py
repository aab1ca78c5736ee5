"""The bridge's ZeroMQ sockets, and who may reach them."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_address

import zmq
from scrapy.settings import BaseSettings
from zmq.auth.thread import ThreadAuthenticator

from crawlsuite.errors import CrawlsuiteError

logger = logging.getLogger("bridge")

# ZeroMQ drops the connection over a larger frame, with the messages behind it. So this is only a
# guard for memory, far above the limit at which the bridge skips a message by itself.
LARGEST_FRAME = 512 * 1024 * 1024
SEND_SECONDS = 5


class _KnownClients:
    def __init__(self, keys: list[bytes]) -> None:
        self._keys = keys

    def callback(self, domain: str, key: bytes) -> bool:
        if key not in self._keys:
            logger.warning("Refused a client whose key is not in APP_ZMQ_CLIENT_KEYS.")
        return key in self._keys


@contextmanager
def listening(settings: BaseSettings) -> "Iterator[zmq.Socket[bytes]]":
    address = settings["APP_ZMQ_CRAWLERS_SUB"]
    secret = _keys(settings, "APP_ZMQ_SECRET_KEY")
    clients = _keys(settings, "APP_ZMQ_CLIENT_KEYS")
    if bool(secret) != bool(clients):
        raise CrawlsuiteError("CURVE needs both APP_ZMQ_SECRET_KEY and APP_ZMQ_CLIENT_KEYS.")
    if not (secret or _is_local(address) or settings.getbool("APP_ZMQ_INSECURE")):
        raise CrawlsuiteError(
            f"Anybody who can reach {address} could start jobs. Set APP_ZMQ_SECRET_KEY and "
            "APP_ZMQ_CLIENT_KEYS for CURVE, or APP_ZMQ_INSECURE=1 on a network that you trust."
        )
    with zmq.Context() as context, ExitStack() as stack:
        socket = stack.enter_context(context.socket(zmq.PULL))
        socket.maxmsgsize = LARGEST_FRAME
        if secret:
            authenticator = ThreadAuthenticator(context)
            authenticator.start()
            stack.callback(authenticator.stop)
            authenticator.configure_curve_callback("*", _KnownClients(clients))
            socket.curve_secretkey, socket.curve_server = secret[0], True
        try:
            socket.ipv6 = "[" in address
            socket.bind(address.replace("//localhost:", "//127.0.0.1:"))
        except zmq.ZMQError as error:
            raise CrawlsuiteError(
                f"Cannot listen on {address}: {zmq.strerror(error.errno or 0)}"
            ) from None
        yield socket


def send(settings: BaseSettings, message: bytes) -> None:
    """Hand a message to a bridge that is listening. ZeroMQ says no more than that."""
    address = settings["APP_ZMQ_CRAWLERS_SUB"]
    for wildcard in ("//*:", "//0.0.0.0:"):
        address = address.replace(wildcard, "//127.0.0.1:")
    with zmq.Context() as context, context.socket(zmq.PUSH) as socket:
        socket.ipv6, socket.linger = "[" in address, SEND_SECONDS * 1000
        if server := _keys(settings, "APP_ZMQ_SERVER_KEY"):
            secret = _keys(settings, "APP_ZMQ_SECRET_KEY")
            if not secret:
                raise CrawlsuiteError("APP_ZMQ_SERVER_KEY needs this client's APP_ZMQ_SECRET_KEY.")
            socket.curve_serverkey, socket.curve_secretkey = server[0], secret[0]
            socket.curve_publickey = zmq.curve_public(secret[0])
        with socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED) as handshakes:
            try:
                socket.connect(address)
            except zmq.ZMQError as error:
                raise CrawlsuiteError(f"Cannot connect to {address}: {error.strerror}") from None
            is_accepted = handshakes.poll(SEND_SECONDS * 1000)
            socket.disable_monitor()
        if not is_accepted:
            raise CrawlsuiteError(f"No bridge at {address} took the message. Is it running?")
        socket.send(message)


def _keys(settings: BaseSettings, name: str) -> list[bytes]:
    keys = [key.strip().encode() for key in settings.getlist(name) if key.strip()]
    with suppress(ValueError, zmq.ZMQError):
        if all(len(key) == 40 and zmq.curve_public(key) for key in keys):
            return keys
    raise CrawlsuiteError(
        f"{name} takes CURVE keys of 40 characters, as `curve_keypair` makes them."
    )


def _is_local(address: str) -> bool:
    transport, _, place = address.partition("://")
    if transport != "tcp":
        return transport not in ("ws", "wss", "udp", "pgm", "epgm", "norm", "tipc", "vmci")
    host = place.rpartition(":")[0].strip("[]")
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host in ("localhost", "lo")
