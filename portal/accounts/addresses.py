"""Where a request comes from."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    # The proxy appends the address that it saw. Whatever stands before that, the client wrote.
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2] if settings.BEHIND_HTTPS else ""
    return _plain(forwarded.strip()) or _plain(request.META.get("REMOTE_ADDR", ""))


def client_network(request: HttpRequest) -> str:
    """One IPv6 subscriber can use any address of a /64."""
    address = client_address(request)
    return str(ip_network(f"{address}/64", strict=False)) if ":" in address else address


def _plain(written: str) -> str:
    try:
        address = ip_address(written.partition("%")[0])
    except ValueError:
        return ""
    return str(address.ipv4_mapped or address if isinstance(address, IPv6Address) else address)
