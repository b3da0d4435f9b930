from collections.abc import Callable
from uuid import UUID

from django.db import transaction

from portal.accounts.login_throttle import unlock_password
from portal.accounts.models import ApiToken, Role, User
from portal.accounts.pins import set_pin, unlock_pin
from portal.accounts.tokens import describe_lifetime, issue_token, revoke_tokens
from procedures.edits import Edit, apply_edit, locked
from procedures.locks import lock_until_commit
from procedures.refusals import Refused

# What the apps above this one must end when someone may no longer sign in. Each is called in the same transaction.
ON_DEACTIVATION: list[Callable[[User], None]] = []


@transaction.atomic
def save_user(user: User, edit: Edit, admin: User) -> User:
    """`user` is unsaved for a new person. A password in the edit is hashed already."""
    # Two admins could otherwise demote each other at the same moment.
    lock_until_commit("change users")
    user = locked(user) if user.pk else user
    password, was_active, is_new = user.password, user.is_active, user.pk is None
    differences = ["Password changed" if one.what == "Password" else one for one in apply_edit(user, edit)]
    # The form has checked this too, but before the other half of a double tap was saved.
    if User.objects.filter(username__iexact=user.username).exclude(pk=user.pk).exists():
        raise Refused("username-taken", "That username is taken.")
    is_deactivated = was_active and not user.is_active
    user.times_deactivated += is_deactivated
    user.save()
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        raise Refused("last-admin", "Someone must stay an admin who can sign in. Make another admin first.")
    if user.password != password:
        finish_password_reset(user)
    if is_deactivated:
        revoke_tokens(user.tokens.all())
        for end in ON_DEACTIVATION:
            end(user)
    if is_new:
        admin.log_action("Added a person", user, f"Role: {user.get_role_display()}")
    elif differences:
        admin.log_action("Changed a person", user, *differences)
    return user


@transaction.atomic
def finish_password_reset(user: User) -> None:
    # Whoever knew the old password could have set the PIN or made a token.
    set_pin(user, "")
    revoke_tokens(user.tokens.all())
    unlock_password(user)


@transaction.atomic
def change_own_password(user: User, *, keeps_tokens: bool) -> int:
    """`user` has the new password set. Returns how many tokens were revoked."""
    # The whole row would undo a deactivation or change of role made while the password was being hashed.
    user.save(update_fields=["password"])
    revoked = 0 if keeps_tokens else revoke_tokens(user.tokens.all())
    if revoked:
        user.log_action("Revoked a token", user, f"All, with a new password: {revoked}")
    return revoked


@transaction.atomic
def make_own_token(user: User, name: str, days: int | None, key: UUID) -> str:
    token = issue_token(user, name, days, key)
    user.log_action("Made a token", user, f"Name: {name}. {describe_lifetime(days)}")
    return token


@transaction.atomic
def revoke_token(token: ApiToken, user: User) -> None:
    if revoke_tokens(ApiToken.objects.filter(pk=token.pk)):
        user.log_action("Revoked a token", token.user, f"Name: {token}")


@transaction.atomic
def unlock_user(user: User, admin: User) -> None:
    unlock_password(user)
    unlock_pin(user)
    admin.log_action("Unlocked a person", user)
