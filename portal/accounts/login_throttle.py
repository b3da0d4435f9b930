"""Limits on guessing passwords. The counts are in Postgres, so all servers share them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from math import ceil

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.crypto import salted_hmac

from portal.accounts.addresses import client_network
from portal.accounts.audit import log_lock_out
from portal.accounts.models import PasswordTry, User
from procedures.locks import lock_until_commit

WINDOW = timedelta(minutes=15)
# A refused try is not counted. So one person fills neither their shop's share nor, from one place, their own.
MOST_FOR_A_NAME_AT_AN_ADDRESS = 10
MOST_FOR_A_NAME = 30
MOST_AT_AN_ADDRESS = 100


@contextmanager
def password_try(request: HttpRequest, username: str) -> Iterator[None]:
    """Wraps a form's check of a password. The try counts as wrong if the check raises ValidationError."""
    user = User.objects.filter(username__iexact=username).first()
    account, address = _account(user.username if user else username), client_network(request)
    is_last = _count_try(account, address)
    try:
        yield
    except ValidationError:
        if is_last:
            log_lock_out(request, "Locked a password", user, quiet_for=WINDOW)
        raise
    PasswordTry.objects.filter(account=account, address=address).delete()


def unlock_password(user: User) -> None:
    PasswordTry.objects.filter(account=_account(user.username)).delete()


def with_locked_password(users: list[User]) -> list[User]:
    """Those who are locked out at one address or more."""
    by_name = _recent().values("account").annotate(tries=Count("pk")).filter(tries__gte=MOST_FOR_A_NAME)
    by_place = _recent().values("account", "address").annotate(tries=Count("pk"))
    locked = {row["account"] for row in (*by_name, *by_place.filter(tries__gte=MOST_FOR_A_NAME_AT_AN_ADDRESS))}
    return [user for user in users if _account(user.username) in locked]


def _account(username: str) -> str:
    # People type their password into the wrong box, so what they typed is not kept.
    return salted_hmac("password try", username.lower(), algorithm="sha256").hexdigest()


def _recent() -> QuerySet[PasswordTry]:
    return PasswordTry.objects.filter(at__gt=timezone.now() - WINDOW)


@transaction.atomic
def _count_try(account: str, address: str) -> bool:
    """Whether this is the last try allowed. It is counted before it is checked, so a burst cannot pass the limit."""
    lock_until_commit("count password tries")
    PasswordTry.objects.filter(at__lte=timezone.now() - WINDOW).delete()
    for_name, unlock = PasswordTry.objects.filter(account=account), ", or ask an admin to unlock it"
    limits = [
        (PasswordTry.objects.filter(address=address), MOST_AT_AN_ADDRESS, "from this network", ""),
        (for_name, MOST_FOR_A_NAME, "for this username", unlock),
        (for_name.filter(address=address), MOST_FOR_A_NAME_AT_AN_ADDRESS, "for this username", unlock),
    ]
    is_last = False
    for tries, most, whose, otherwise in limits:
        times = list(tries.order_by("-at").values_list("at", flat=True)[:most])
        if len(times) == most:
            minutes = max(1, ceil((times[-1] + WINDOW - timezone.now()) / timedelta(minutes=1)))
            advice = f"Try again in {minutes} minute{pluralize(minutes)}{otherwise}."
            raise ValidationError(f"Too many wrong passwords {whose}. {advice}", code="locked")
        is_last |= len(times) == most - 1
    PasswordTry.objects.create(account=account, address=address)
    return is_last
