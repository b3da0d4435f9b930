from django.db import transaction

from portal.accounts.models import Role, User
from procedures.locks import lock_until_commit
from procedures.refusals import Refused


@transaction.atomic
def save_user(user: User) -> None:
    # Two admins could otherwise demote each other at the same moment.
    lock_until_commit("change users")
    user.save()
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        raise Refused("last-admin", "Someone must stay an admin who can sign in. Make another admin first.")
