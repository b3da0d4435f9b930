from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from portal.accounts.access import site_admins_only
from portal.backups.models import BackupAttempt
from portal.backups.policy import read_policy
from portal.backups.schedule import standing

MOST_SHOWN = 30


@require_safe
@site_admins_only
def backups(request: HttpRequest) -> HttpResponse:
    policy, written = read_policy(), BackupAttempt.objects.filter(failure="")
    context = {
        "policy": policy,
        "standing": standing(policy),
        "last_written": written.first(),
        "last_good": written.filter(missing_uploads=0).first(),
        "attempts": BackupAttempt.objects.all()[:MOST_SHOWN],
    }
    return render(request, "backups/backups.html", context)
