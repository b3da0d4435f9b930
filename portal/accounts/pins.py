"""PINs, for changing user on a tablet where someone is already signed in."""

from django.contrib.auth.hashers import check_password, make_password
from django.db.models import F

from portal.accounts.models import User
from procedures.refusals import Refused

MOST_WRONG_PINS = 5


def set_pin(user: User, pin: str) -> None:
    """An empty PIN turns switching off for this user."""
    User.objects.filter(pk=user.pk).update(pin=make_password(pin) if pin else "", wrong_pins=0)


def unlock_pin(user: User) -> None:
    User.objects.filter(pk=user.pk).update(wrong_pins=0)


def check_pin(user: User, pin: str) -> None:
    # Counted before it is checked, so that guesses sent all at once cannot pass the limit.
    if not User.objects.filter(pk=user.pk, wrong_pins__lt=MOST_WRONG_PINS).update(wrong_pins=F("wrong_pins") + 1):
        raise Refused("pin-locked", f"{user}'s PIN is locked after {MOST_WRONG_PINS} wrong tries. Sign in by password.")
    if not check_password(pin, user.pin):
        raise Refused("wrong-pin", f"That is not {user}'s PIN.")
    unlock_pin(user)
