"""Signing in, cookies and HTTPS."""

import logging
import os
import re
from typing import cast

from portal import environment
from portal.settings import base

SECRET_KEY = environment.secret_key()


def _named_hosts() -> list[str]:
    """Each with its port, if it has one. People paste whole addresses, too."""
    named = os.environ.get("BAYBOOK_HOSTS", "").lower().replace(",", " ").split()
    return [address.rpartition("://")[2].partition("/")[0] for address in named]


def _is_behind_https() -> bool:
    value = os.environ.get("BAYBOOK_HTTPS", "")
    # Taking "true" for off would leave the cookies open without a word.
    if value not in ("", "0", "1"):
        raise environment.CannotStart(f'BAYBOOK_HTTPS is "{value}". Set it to 1 behind a TLS proxy, or else to 0.')
    return value == "1"


def _in_one_line(record: logging.LogRecord) -> bool:
    """Django's own report is a traceback, with advice about a setting that is not the user's to edit."""
    host = vars(record)["request"].headers.get("Host", "")
    record.msg, record.args = "Refused a request for the host %.200r, which is not in BAYBOOK_HOSTS.", (host,)
    record.exc_info = None
    return True


# Django's list cannot say "any IP address", so unless names are given, portal.web.hosts does the checking.
ALLOWED_HOSTS = [re.sub(r":\d+$", "", host) for host in _named_hosts()] or ["*"]
# For health checks from the machine itself.
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]"]
cast("dict[str, object]", base.LOGGING["loggers"])["django.security.DisallowedHost"] = {"filters": [_in_one_line]}

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator", "UserAttributeSimilarityValidator")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
# Cookies ignore ports, so the demo and a real shop on one machine need different names.
SESSION_COOKIE_NAME = "baybook_demo" if environment.is_demo() else "baybook"
CSRF_FAILURE_VIEW = "portal.web.views.stale_form"

# Only a TLS proxy in front makes X-Forwarded-Proto and X-Forwarded-For worth believing.
BEHIND_HTTPS = _is_behind_https()
ON_NETWORK = environment.is_on_network()
# A TLS proxy has a certificate only for its own names, so no other site can pass for it.
LOCAL_HOSTS_ONLY = not _named_hosts() and not BEHIND_HTTPS
if BEHIND_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    # A proxy may drop the port from Host. A pattern is not trusted: it would let a sibling site post here.
    CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in _named_hosts() if not host.startswith(("*", "."))]
else:
    # Browsers ignore this header on plain HTTP, and complain about it on every page.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None
