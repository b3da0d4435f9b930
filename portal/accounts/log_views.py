"""Reading the admin log."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from portal.accounts.access import site_admins_only
from portal.accounts.models import LogEntry
from procedures.views.downloads import logged_download
from procedures.views.paging import page_of
from procedures.views.spreadsheets import csv_response, wants_csv

_COLUMNS = {"When": "at", "Who": "who", "Address": "address", "What": "action", "On": "subject", "Details": "details"}
_DAY = {"type": "date"}


class LogFilter(forms.Form):
    who = forms.ChoiceField(required=False)
    action = forms.ChoiceField(label="What", required=False)
    words = forms.CharField(label="Containing", required=False, max_length=100)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput(_DAY))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput(_DAY))

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        for name, everything in {"who": "Anyone", "action": "Anything"}.items():
            logged = LogEntry.objects.order_by(name).values_list(name, name).distinct()
            self.fields[name].choices = [("", everything), *logged]  # type: ignore[attr-defined]

    def entries(self) -> QuerySet[LogEntry]:
        if not self.is_valid():
            return LogEntry.objects.none()
        sent = self.cleaned_data
        lookups = {"who": "who", "action": "action", "since": "at__date__gte", "until": "at__date__lte"}
        entries = LogEntry.objects.filter(**{lookup: sent[name] for name, lookup in lookups.items() if sent[name]})
        for word in sent["words"].split():
            entries = entries.filter(Q(subject__icontains=word) | Q(details__icontains=word) | Q(address=word))
        return entries


@require_safe
@site_admins_only
def admin_log(request: HttpRequest) -> HttpResponseBase:
    form = LogFilter(request.GET)
    entries = form.entries()
    if wants_csv(request) and form.is_valid():
        return logged_download(
            request,
            "admin-log.csv",
            csv_response("admin-log", list(_COLUMNS), entries.values_list(*_COLUMNS.values()).iterator()),
        )
    context = {"form": form, "page": page_of(request, entries)}
    return render(request, "accounts/log.html", context, status=400 if form.errors else 200)
