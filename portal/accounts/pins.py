"""PINs, for changing user on a tablet where someone is already signed in."""

from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from django.http import HttpRequest

from portal.accounts.audit import log_lock_out
from portal.accounts.models import User
from procedures.refusals import Refused

MOST_WRONG_PINS = 5


def set_pin(user: User, pin: str) -> None:
    """An empty PIN turns switching off for this user."""
    User.objects.filter(pk=user.pk).update(pin=make_password(pin) if pin else "", wrong_pins=0)


def unlock_pin(user: User) -> None:
    User.objects.filter(pk=user.pk, wrong_pins__gt=0).update(wrong_pins=0)


def check_pin(request: HttpRequest, user: User, pin: str) -> None:
    tries = _count_try(user)
    if not check_password(pin, user.pin):
        if tries == MOST_WRONG_PINS:
            log_lock_out(request, "Locked a PIN", user)
        raise Refused("wrong-pin", f"That is not {user}'s PIN.")
    unlock_pin(user)


@transaction.atomic
def _count_try(user: User) -> int:
    """Counted before it is checked, so that guesses sent all at once cannot pass the limit."""
    row = User.objects.filter(pk=user.pk)
    tries = row.select_for_update(no_key=True).values_list("wrong_pins", flat=True).get() + 1
    if tries > MOST_WRONG_PINS:
        raise Refused("pin-locked", f"{user}'s PIN is locked after {MOST_WRONG_PINS} wrong tries. Sign in by password.")
    row.update(wrong_pins=tries)
    return tries
