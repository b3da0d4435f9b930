"""The days that a dashboard covers, and the days, months or years that its charts cut them into."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from django.db.models import Q

from portal.reports.models import Tally
from procedures.refusals import Refused

PRESETS = {
    "12-months": "12 months",
    "30-days": "30 days",
    "this-month": "This month",
    "last-month": "Last month",
    "this-year": "This year",
    "last-year": "Last year",
}
USUAL_PRESET = "12-months"
MOST_DAYS_DRAWN, MOST_MONTHS_DRAWN = 45, 36
FIRST_YEAR, LAST_YEAR = 1950, 2100
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    """Both days are in it."""

    since: date
    until: date

    @property
    def unit(self) -> Literal["day", "month", "year"]:
        if (self.until - self.since).days < MOST_DAYS_DRAWN:
            return "day"
        months = 12 * (self.until.year - self.since.year) + self.until.month - self.since.month
        return "month" if months < MOST_MONTHS_DRAWN else "year"

    def slices(self) -> list["Period"]:
        """One for each day, month or year. The first and the last may be parts of one."""
        slices, day = [], self.since
        while day <= self.until:
            end = {"day": day, "month": _month_end(day), "year": date(day.year, 12, 31)}[self.unit]
            slices.append(Period(day, min(end, self.until)))
            day = end + _DAY
        return slices

    def tallies(self, *, by_day: bool = False) -> Q:
        """Whole months where there are any, and single days at either end."""
        first = self.since if self.since.day == 1 else _month_end(self.since) + _DAY
        last = self.until if self.until == _month_end(self.until) else self.until.replace(day=1) - _DAY
        if by_day or last < first:
            return Q(span=Tally.Span.DAY, start__range=(self.since, self.until))
        days = Q(start__gte=self.since, start__lt=first) | Q(start__gt=last, start__lte=self.until)
        return Q(span=Tally.Span.MONTH, start__range=(first, last)) | Q(days, span=Tally.Span.DAY)


def _month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def preset_period(name: str, today: date) -> Period:
    last_month = today.replace(day=1) - _DAY
    return {
        "12-months": Period(_month_end(date(today.year - 1, today.month, 1)) + _DAY, today),
        "30-days": Period(today - 29 * _DAY, today),
        "this-month": Period(today.replace(day=1), today),
        "last-month": Period(last_month.replace(day=1), last_month),
        "this-year": Period(date(today.year, 1, 1), today),
        "last-year": Period(date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)),
    }[name]


def chosen_period(since: date | None, until: date | None, today: date) -> Period:
    """Without a last day it runs to today, and without a first it is the twelve months before the last."""
    if any(day and not FIRST_YEAR <= day.year <= LAST_YEAR for day in (since, until)):
        raise Refused("bad-date", f"Choose dates between {FIRST_YEAR} and {LAST_YEAR}.")
    until = until or max(today, since or today)
    return Period(since, until) if since else preset_period(USUAL_PRESET, until)
