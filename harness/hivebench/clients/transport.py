"""The ways to reach HiveServer2: binary or HTTP, with or without TLS."""

import io
import socket
import ssl
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import httpx
import thrift_sasl
from pyhive import hive
from thrift.transport.TTransport import TBufferedTransport, TTransportBase

from hivebench.clients.kerberos import Kerberos, Negotiate, SaslClient

# Compiling is one call, and can include the start of an engine's session.
CALL_SECONDS = 900
_OPEN_SECONDS = 30


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    user: str = "hivebench"
    # A server that checks no password still wants one.
    password: str = field(default="none", repr=False)
    database: str = "default"
    http_path: str | None = None
    uses_sasl: bool = True
    tls: ssl.SSLContext | None = None
    # In place of the password: a bearer token, or Kerberos with the server's principal and the protection level.
    token: str | None = field(default=None, repr=False)
    kerberos: Kerberos | None = None
    principal: str = ""
    protection: str | None = None
    # For which it waits for a reply.
    call_seconds: float = CALL_SECONDS

    def http_login(self) -> httpx.Auth:
        if self.kerberos:
            return Negotiate(self.kerberos, self.principal)
        return _Bearer(self.token) if self.token else httpx.BasicAuth(self.user, self.password)


class _Bearer(httpx.Auth):
    def __init__(self, token: str) -> None:
        self._token = token

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        request.headers["Authorization"] = f"Bearer {self._token}"
        yield request


def open_transport(endpoint: Endpoint) -> Any:
    """Closing it, at any moment, drops the connection."""
    if endpoint.http_path is not None:
        return _Http(endpoint)
    stream = _Stream(endpoint)
    transport = TBufferedTransport(stream)
    if kerberos := endpoint.kerberos:
        client = SaslClient(kerberos, endpoint.principal, endpoint.protection)
        transport = thrift_sasl.TSaslClientTransport(lambda: client, "GSSAPI", stream)
    elif endpoint.uses_sasl:
        login = {"username": endpoint.user, "password": endpoint.password}
        transport = thrift_sasl.TSaslClientTransport(
            lambda: hive.get_installed_sasl(endpoint.host, "PLAIN", **login), "PLAIN", stream
        )
    return transport


class _Stream(TTransportBase):
    """Thrift's own sockets replace the cause of a failed connection with a message that has none."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._call_seconds = endpoint.call_seconds
        self._socket = socket.create_connection((endpoint.host, endpoint.port), min(_OPEN_SECONDS, self._call_seconds))
        if endpoint.tls:
            self._socket = endpoint.tls.wrap_socket(self._socket, server_hostname=endpoint.host)

    def isOpen(self) -> bool:
        return True

    def open(self) -> None:
        """It is connected from the start."""

    def read(self, size: int) -> bytes:
        if not (received := self._socket.recv(size)):
            raise EOFError("the server closed the connection")
        # A server that speaks another protocol may never answer. This one has, so it gets its time.
        self._socket.settimeout(self._call_seconds)
        return received

    def write(self, content: bytes) -> None:
        self._socket.sendall(content)

    def close(self) -> None:
        self._socket.close()


class _Http(TTransportBase):
    """Thrift's own client connects anew for every call, which would be timed, and ignores the reply's status."""

    def __init__(self, endpoint: Endpoint) -> None:
        scheme = "https" if endpoint.tls else "http"
        self._url = httpx.URL(scheme=scheme, host=endpoint.host, port=endpoint.port, path=f"/{endpoint.http_path}")
        self._client = httpx.Client(
            auth=endpoint.http_login(),
            # Without TLS there is nothing to verify, and loading the system's certificates takes a while.
            verify=endpoint.tls or False,
            headers={"Content-Type": "application/x-thrift", "X-XSRF-HEADER": "true", "X-CSRF-TOKEN": "true"},
            timeout=httpx.Timeout(endpoint.call_seconds, connect=_OPEN_SECONDS),
            trust_env=False,
        )
        self._request, self._reply = bytearray(), io.BytesIO()

    def open(self) -> None:
        """Each call is a request of its own."""

    def write(self, content: bytes) -> None:
        self._request += content

    def flush(self) -> None:
        content, self._request = bytes(self._request), bytearray()
        try:
            reply = self._client.post(self._url, content=content)
        except httpx.TransportError as error:
            raise ConnectionError(str(error)) from error
        if not reply.is_success:
            is_plain = reply.headers.get("Content-Type", "").startswith("text/plain")
            said = f": {reply.text[:300]}" if is_plain else ""
            raise ConnectionError(f"HTTP {reply.status_code} {reply.reason_phrase}{said}")
        self._reply = io.BytesIO(reply.content)

    def read(self, size: int) -> bytes:
        return self._reply.read(size)

    def close(self) -> None:
        self._client.close()
