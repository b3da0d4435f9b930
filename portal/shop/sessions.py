"""Sessions. One query, made afresh for every request, reads one with its user, shop and order, and the edition."""

import json
from functools import lru_cache
from typing import Any

from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends import db
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from portal.accounts.models import User
from portal.shop.models import Session
from procedures.editions import EDITION
from procedures.prepared import Slot, prepared

# What pages show of the order in hand.
_ORDER_FIELDS = ["concern", "closed_at", "shop", "car__plate", "car__description", "car__vehicle"]


@prepared
def _session(key: Slot) -> QuerySet[Session]:
    sessions = Session.objects.select_related("user", "shop", "order__car__vehicle")
    sessions = sessions.only("session_data", "user", "shop", *(f"order__{name}" for name in _ORDER_FIELDS))
    return sessions.filter(session_key=key, expire_date__gt=Now()).annotate(edition=EDITION)


class SessionStore(db.SessionStore):
    # As it was when the request began.
    row: Session | None = None

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row: Any = super().create_model_instance(data)
        row.user_id, row.shop_id, row.order_id = data.get(auth.SESSION_KEY), data.get("shop"), data.get("order")
        return row

    def decode(self, session_data: bytes | str) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(_verified_json(session_data))
        return data

    def _get_session_from_db(self) -> Session | None:
        self.row = _session.first(self.session_key)
        if self.row is None:
            # A key that is not on file must never be taken up: someone else may have planted it.
            self._session_key = None
        return self.row


@lru_cache(maxsize=1_000)
def _verified_json(session_data: str) -> str:
    """The same text has the same signature, so it is checked once."""
    return json.dumps(db.SessionStore.decode(SessionStore(), session_data))


def session_row(request: HttpRequest) -> Session | None:
    store: Any = request.session
    # Asking for its keys loads it.
    row: Session | None = store.row if store.keys() else None
    return row


def user_of(request: HttpRequest) -> User | AnonymousUser:
    row = session_row(request)
    user = row.user if row else None
    signed_for = request.session.get(auth.HASH_SESSION_KEY, "")
    if user and user.is_active and constant_time_compare(signed_for, user.get_session_auth_hash()):
        return user
    # Django decides every other case, and ends a session that a new password has outdated.
    return auth.get_user(request)
