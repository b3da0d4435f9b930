import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.db import transaction

from portal.accounts.actions import finish_password_reset
from portal.accounts.audit import log_command
from portal.accounts.models import User


class Command(changepassword.Command):
    help = "Set a user's password. As when an admin does it, this removes their PIN and revokes their API tokens."

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> str:
        outcome = super().handle(*args, **options)
        user = User.objects.get(username=options["username"] or getpass.getuser())
        finish_password_reset(user)
        log_command("Reset a password", user.name_and_username)
        return f"{outcome}. Their PIN is removed and their API tokens are revoked."
