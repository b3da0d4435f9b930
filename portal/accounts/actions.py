from collections.abc import Collection

from django.db import transaction
from django.db.models import F

from portal.accounts.guessing import unlock_password
from portal.accounts.models import Role, User
from portal.accounts.pins import set_pin, unlock_pin
from portal.accounts.tokens import revoke_tokens
from procedures.locks import lock_until_commit
from procedures.refusals import Refused


@transaction.atomic
def save_user(user: User, changed: Collection[str]) -> None:
    """Writes only the changed fields, so that it cannot undo what someone else has just done to another."""
    # Two admins could otherwise demote each other at the same moment.
    lock_until_commit("change users")
    # The form has checked this too, but before the other half of a double tap was saved.
    if User.objects.filter(username__iexact=user.username).exclude(pk=user.pk).exists():
        raise Refused("username-taken", "That username is taken.")
    user.save(update_fields=changed if user.pk else None)
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        raise Refused("last-admin", "Someone must stay an admin who can sign in. Make another admin first.")
    if "password" in changed:
        # Whoever knew the old password could have set the PIN.
        set_pin(user, "")
        unlock_password(user)
    if "is_active" in changed and not user.is_active:
        User.objects.filter(pk=user.pk).update(times_deactivated=F("times_deactivated") + 1)
        revoke_tokens(user.tokens.all())


@transaction.atomic
def unlock_user(user: User) -> None:
    unlock_password(user)
    unlock_pin(user)
