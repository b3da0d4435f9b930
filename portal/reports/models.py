"""Managers' verdicts on comebacks. Every other table here is derived, and `deriving.rebuild` makes it again."""

import pgtrigger
from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.template.defaultfilters import pluralize
from django.urls import reverse

from portal.shop import clock
from portal.shop.models import Shop, WorkOrder
from procedures.models import VehicleModel


class Verdict(models.Model):
    """Whether the later visit was a comeback of the earlier. A pair's latest verdict is the one that counts."""

    earlier = models.ForeignKey(WorkOrder, models.PROTECT, related_name="+")
    later = models.ForeignKey(WorkOrder, models.PROTECT, related_name="+")
    is_comeback = models.BooleanField()
    note = models.TextField(blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]
        triggers = [pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete)]

    def __str__(self) -> str:
        return "A comeback" if self.is_comeback else "Not a comeback"


class Comeback(models.Model):
    """Two visits of one car, that a suggestion or a verdict links."""

    class State(models.TextChoices):
        SUGGESTED = "suggested", "To review"
        CONFIRMED = "confirmed"
        DISMISSED = "dismissed"

    earlier = models.ForeignKey(WorkOrder, models.CASCADE, related_name="returns")
    later = models.ForeignKey(WorkOrder, models.CASCADE, related_name="+")
    state = models.CharField(max_length=9, choices=State, default=State.SUGGESTED)
    # What the visits share. Empty if only a manager linked them.
    reason = models.TextField(blank=True)
    distance = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["earlier", "later"], name="comeback_once")]
        indexes = [models.Index(fields=["state", "later"], name="comebacks_by_state")]

    def __str__(self) -> str:
        return f"{self.later} after {self.earlier}"

    def get_absolute_url(self) -> str:
        return reverse("comeback", args=[self.earlier_id, self.later_id])

    @property
    def is_provisional(self) -> bool:
        """The next scan or run may change it, so it is worked out afresh each time and never stored."""
        return self.later.is_open and self.state == self.State.SUGGESTED

    @property
    def days(self) -> int:
        return max((self.later.opened_on - (self.earlier.closed_on or self.earlier.opened_on)).days, 0)

    @property
    def gap(self) -> str:
        distance = "" if self.distance is None else f" and {self.distance:,} {self.later.distance_unit}"
        return f"{self.days:,} day{pluralize(self.days)}{distance} later" if self.days else "the same day"


class Mark(models.TextChoices):
    """What a closed order can count as. The dashboard counts the orders with one mark, and its link lists them."""

    CLOSED = "closed", "Closed"
    IMPORTED = "imported", "Imported"
    REPAIR = "repair", "Something was repaired"
    FIRST_ATTEMPT = "first-attempt", "A first attempt at a repair"
    FIXED_FIRST_TIME = "fixed-first-time", "Fixed first time"
    FAILED_FIRST_TIME = "failed-first-time", "Not fixed first time"
    CAME_BACK = "came-back", "Came back"
    DIAGNOSED = "diagnosed", "A test found the fault"
    PARTS = "parts", "Parts were replaced"
    UNTESTED = "untested", "Parts replaced without a test"


# Marks that carry a value, as in "code:P0480".
CODE, MINUTES = "code", "minutes"


class Digest(models.Model):
    """What the reports know of one closed order. The shop, technician and date are those it was tallied under."""

    order = models.OneToOneField(WorkOrder, models.CASCADE, primary_key=True, related_name="digest")
    shop = models.ForeignKey(Shop, models.PROTECT, db_index=False, related_name="+")
    technician = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    closed_on = models.DateField()
    marks = ArrayField(models.TextField())
    # See `subjects.Subjects`.
    subjects = models.JSONField()
    was_declined = models.BooleanField()

    class Meta:
        indexes = [GinIndex(fields=["marks"], name="digest_marks")]

    def __str__(self) -> str:
        return str(self.order)


class Tally(models.Model):
    """How many digests of one day, or one month, have a mark. The dashboard reads nothing that grows with orders."""

    class Span(models.TextChoices):
        DAY = "day"
        MONTH = "month"

    span = models.CharField(max_length=5, choices=Span)
    start = models.DateField()
    shop = models.ForeignKey(Shop, models.PROTECT, db_index=False, related_name="+")
    technician = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    mark = models.TextField()
    value = models.TextField(blank=True)
    orders = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["span", "mark", "start", "shop", "technician", "value"],
                include=["orders"],
                nulls_distinct=False,
                name="tally_once",
            )
        ]

    def __str__(self) -> str:
        return f"{self.mark} {self.value}: {self.orders}"


class Fix(models.Model):
    """A verified repair, once for each code, procedure or concern that it answered."""

    order = models.ForeignKey(WorkOrder, models.CASCADE, related_name="fixes")
    vehicle = models.ForeignKey(VehicleModel, models.CASCADE, db_index=False, related_name="+")
    # A key of `subjects.Subjects`, and its wording.
    subject = models.TextField()
    subject_name = models.TextField()
    repair = models.TextField()
    # The same however the repair was capitalised or punctuated.
    repair_key = models.TextField()
    # The lasting id of the step that found the fault, if the subject is that step's procedure.
    step = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["vehicle", "subject"], name="fixes_by_subject")]

    def __str__(self) -> str:
        return self.repair
