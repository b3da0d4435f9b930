from django.db import transaction

from portal.accounts.models import Role, User
from procedures.locks import lock_until_commit
from procedures.refusals import Refused


@transaction.atomic
def save_user(user: User) -> None:
    # Two admins could otherwise demote each other at the same moment.
    lock_until_commit("change users")
    # The form has checked this too, but before the other half of a double tap was saved.
    if User.objects.filter(username__iexact=user.username).exclude(pk=user.pk).exists():
        raise Refused("username-taken", "That username is taken.")
    user.save()
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        raise Refused("last-admin", "Someone must stay an admin who can sign in. Make another admin first.")
