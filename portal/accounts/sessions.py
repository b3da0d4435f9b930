"""Django's sessions and users, read from Postgres in every request as usual, but by prepared queries."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from portal.accounts.models import User
from procedures.prepared import Slot, prepared


@prepared
def _session(key: Slot, now: Slot) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).only("session_data")


@prepared
def _active_user(user_id: Slot) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True).order_by()


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = _session.first(self.session_key, timezone.now())
        if session is None:
            # A key that is not on file must never be taken up: someone else may have planted it.
            self._session_key = None
        return session


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _active_user.first(user_id)
