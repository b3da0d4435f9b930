"""The one-time link that makes the first shop and its admin."""

from django.db import transaction
from django.utils.crypto import salted_hmac

from portal.accounts.models import Role, User
from portal.shop.models import Shop
from procedures.locks import lock_until_commit
from procedures.refusals import Refused


def setup_token() -> str | None:
    """The secret in the first-start link. It lapses for good once there is a user."""
    return None if User.objects.exists() else salted_hmac("first start", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def set_up_site(shop: Shop, admin: User) -> None:
    lock_until_commit("change users")
    if User.objects.exists():
        raise Refused("already-set-up", "Baybook is set up already. Sign in.")
    admin.role = Role.ADMIN
    admin.save()
    shop.save()
