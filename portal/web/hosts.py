"""The host names that are answered when BAYBOOK_HOSTS gives none.

Any web site can point its own name at this server, and its pages may then read the replies. So only names that no
such site can have are answered.
"""

import socket
from collections.abc import Callable
from functools import cache
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port, validate_host

# Public DNS has none of these. A router or mDNS gives them out.
_LAN_DOMAINS = (".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".corp")


class LocalHostsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if settings.LOCAL_HOSTS_ONLY and not _is_local(split_domain_port(request.get_host())[0]):
            raise DisallowedHost
        return self.get_response(request)


def _is_local(name: str) -> bool:
    if validate_host(name, [listed for listed in settings.ALLOWED_HOSTS if listed != "*"]) or _is_address(name):
        return True
    # In a container, the machine's own name is not the one that tablets know.
    if settings.ON_NETWORK and ("." not in name or name.endswith(_LAN_DOMAINS)):
        return True
    return name.endswith(".localhost") or name in _machine_names()


def _is_address(name: str) -> bool:
    try:
        ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


@cache
def _machine_names() -> set[str]:
    name = socket.gethostname().lower()
    short = name.partition(".")[0]
    return {name, short, socket.getfqdn().lower(), *(short + domain for domain in _LAN_DOMAINS)}
