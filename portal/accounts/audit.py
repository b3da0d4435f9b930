"""The admin log's entries that no signed-in user makes. Theirs go through `User.log_action`."""

from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone

from portal.accounts.addresses import client_address
from portal.accounts.models import LogEntry, User
from procedures.access import signed_in


def log_command(action: str, subject: object, details: str = "") -> None:
    LogEntry.write(action, subject, details, who=LogEntry.COMMAND_LINE)


def log_lock_out(request: HttpRequest, action: str, user: User | None, quiet_for: timedelta = timedelta()) -> None:
    """`quiet_for` keeps a stranger from filling a log that nobody can empty."""
    fields = {"action": action, "address": client_address(request)}
    fields["subject"] = user.name_and_username if user else "An unknown username"
    if not LogEntry.objects.filter(**fields, at__gt=timezone.now() - quiet_for).exists():
        at_tablet = f"{signed_in(request).name_and_username} was signed in" if request.user.is_authenticated else ""
        LogEntry.objects.create(**fields, who=LogEntry.ITSELF, details=at_tablet)
