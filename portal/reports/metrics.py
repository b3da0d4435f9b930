"""The dashboard's numbers, read from the tallies. Each knows the address of the orders behind it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from urllib.parse import urlencode

from django.db.models import QuerySet, Sum
from django.urls import reverse
from django.utils.functional import cached_property

from portal.accounts.models import User
from portal.reports.models import CODE, MINUTES, Mark, Tally
from portal.reports.periods import Period
from portal.shop.models import Shop

NOBODY = "none"
# The bars of the time to diagnose, by the fewest minutes in each.
DIAGNOSIS_TIMES = {0: "Under 15 min", 15: "15–29 min", 30: "30–59 min", 60: "1–2 h", 120: "2–4 h", 240: "4 h or more"}


@dataclass(frozen=True)
class Figure:
    """`whole` is what it is a share of."""

    count: int
    url: str
    whole: int = 0

    @property
    def percent(self) -> float | None:
        return 100 * self.count / self.whole if self.whole else None


@dataclass
class Figures:
    """Those of one slice of the closed orders. `url` lists that slice."""

    name: str
    url: str
    marks: Counter[str] = field(default_factory=Counter)
    minutes: Counter[int] = field(default_factory=Counter)

    def _figure(self, mark: Mark, whole: Mark | None = None) -> Figure:
        return Figure(self.marks[mark], f"{self.url}&figure={mark}", self.marks[whole] if whole else 0)

    @property
    def orders(self) -> Figure:
        return self._figure(Mark.CLOSED)

    @property
    def imported(self) -> Figure:
        return self._figure(Mark.IMPORTED)

    @property
    def first_attempts(self) -> Figure:
        return self._figure(Mark.FIRST_ATTEMPT)

    @property
    def fixed_first_time(self) -> Figure:
        return self._figure(Mark.FIXED_FIRST_TIME, Mark.FIRST_ATTEMPT)

    @property
    def comebacks(self) -> Figure:
        return self._figure(Mark.CAME_BACK)

    @property
    def diagnosed(self) -> Figure:
        return self._figure(Mark.DIAGNOSED)

    @property
    def with_parts(self) -> Figure:
        return self._figure(Mark.PARTS)

    @property
    def untested(self) -> Figure:
        return self._figure(Mark.UNTESTED, Mark.PARTS)

    @property
    def median_minutes(self) -> float | None:
        times = sorted(self.minutes)
        reached = list(accumulate(self.minutes[time] for time in times))
        if not reached:
            return None
        middles = ((reached[-1] - 1) // 2, reached[-1] // 2)
        return sum(times[bisect_right(reached, middle)] for middle in middles) / 2

    @property
    def times(self) -> dict[str, Figure]:
        starts, counts = list(DIAGNOSIS_TIMES), Counter[int]()
        for minutes, orders in self.minutes.items():
            counts[starts[bisect_right(starts, minutes) - 1]] += orders
        top = max(counts.values(), default=0)
        return {name: Figure(counts[least], f"{self.url}&took={least}", top) for least, name in DIAGNOSIS_TIMES.items()}


@dataclass(frozen=True)
class Dashboard:
    period: Period
    shop: Shop | None

    def _url(self, period: Period) -> str:
        query = {"since": period.since, "until": period.until} | ({"shop": self.shop.pk} if self.shop else {})
        return f"{reverse('orders')}?{urlencode(query)}"

    def _tallies(self, *marks: str, by_day: bool = False) -> QuerySet[Tally]:
        tallies = Tally.objects.filter(self.period.tallies(by_day=by_day), mark__in=marks, orders__gt=0)
        return tallies.filter(shop=self.shop) if self.shop else tallies

    @cached_property
    def technicians(self) -> list[Figures]:
        """Busiest first. Orders that name nobody have a row too, so that the rows add up to the whole."""
        url = self._url(self.period)
        found: dict[int | None, Figures] = defaultdict(lambda: Figures("Nobody named", f"{url}&technician={NOBODY}"))
        rows = self._tallies(*Mark.values, MINUTES).values_list("technician", "mark", "value").annotate(Sum("orders"))
        for technician_id, mark, value, orders in rows:
            if mark == MINUTES:
                found[technician_id].minutes[int(value)] = orders
            else:
                found[technician_id].marks[mark] = orders
        for user_id, name in User.objects.filter(pk__in=filter(None, found)).values_list("pk", "name"):
            found[user_id].name, found[user_id].url = name, f"{url}&technician={user_id}"
        return sorted(found.values(), key=lambda one: (-one.marks[Mark.CLOSED], one.name))

    @cached_property
    def whole(self) -> Figures:
        whole = Figures("All", self._url(self.period))
        for one in self.technicians:
            whole.marks.update(one.marks)
            whole.minutes.update(one.minutes)
        return whole

    @cached_property
    def over_time(self) -> list[Figures]:
        slices, unit = self.period.slices(), self.period.unit
        spelling = {"day": "{0:%b} {0.day}", "month": "{0:%b %Y}", "year": "{0:%Y}"}[unit]
        figures = [Figures(spelling.format(one.since), self._url(one)) for one in slices]
        starts = [one.since for one in slices]
        rows = self._tallies(*Mark.values, by_day=unit == "day").values_list("start", "mark").annotate(Sum("orders"))
        for start, mark, orders in rows:
            figures[bisect_right(starts, start) - 1].marks[mark] += orders
        return figures

    def codes(self, most: int | None = None) -> dict[str, Figure]:
        """Commonest first, each as a share of the commonest."""
        rows = self._tallies(CODE).values_list("value").annotate(total=Sum("orders")).order_by("-total", "value")
        counts, url = dict(rows[:most]), f"{self._url(self.period)}&figure={Mark.CLOSED}"
        top = max(counts.values(), default=0)
        return {code: Figure(count, f"{url}&{urlencode({'code': code})}", top) for code, count in counts.items()}
