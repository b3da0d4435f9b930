"""Every view that is for admins only runs through `watch`, so a new one is logged without a line of its own."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponseBase
from django.utils.http import parse_header_parameters

from portal.accounts.describing import action_of, details_of, link_to, name_of, subject_of
from portal.accounts.log import log_action

# An editor's own draft is saved every few seconds, and changes nothing for anyone else.
UNLOGGED_ROUTES = {"edit", "discard-draft"}


def watch(request: HttpRequest, respond: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    if request.resolver_match is None or request.resolver_match.url_name in UNLOGGED_ROUTES:
        return respond()
    return _watch_download(request, respond) if request.method in ("GET", "HEAD") else _watch_change(request, respond)


def _watch_download(request: HttpRequest, respond: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    response = respond()
    if request.method == "GET" and response.get("Content-Disposition", "").startswith("attachment"):
        subject = subject_of(request)
        name = name_of(request, subject) or _file_name(response)
        log_action(request, "Downloaded a file", name, f"From {request.path}", link_to(subject))
    return response


def _file_name(response: HttpResponseBase) -> str:
    return parse_header_parameters(response["Content-Disposition"])[1].get("filename", "")


def _watch_change(request: HttpRequest, respond: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    # Read first, because the view may remove it.
    before, earlier_messages, writes = subject_of(request), len(_message_levels(request)), _Writes()
    name = name_of(request, before)
    with connection.execute_wrapper(writes):
        response = respond()
    said = _message_levels(request)[earlier_messages:]
    was_refused = response.status_code >= 400 or (messages.ERROR in said and messages.SUCCESS not in said)
    if writes.happened and not was_refused:
        after = subject_of(request)
        log_action(request, action_of(request), name, details_of(request, before, after), link_to(after))
    return response


class _Writes:
    """Tells an action from a preview, or from a second tap that found nothing left to do."""

    happened = False

    def __call__(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        result, cursor = execute(sql, params, many, context), context["cursor"]
        if cursor.rowcount > 0 and not (cursor.statusmessage or "").startswith("SELECT"):
            self.happened = True
        return result


def _message_levels(request: HttpRequest) -> list[int]:
    storage: Any = messages.get_messages(request)
    # Reading them would otherwise count as showing them.
    was_used, levels = storage.used, [message.level for message in storage]
    storage.used = was_used
    return levels
