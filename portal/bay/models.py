import pgtrigger
from django.conf import settings
from django.db import models
from django.urls import reverse

from portal.shop.models import WorkOrder
from procedures.core import walk
from procedures.models import Revision, VehicleModel


class Run(models.Model):
    """One walk through one revision. Where it stands is worked out from its events, never stored."""

    key = models.UUIDField()
    order = models.ForeignKey(WorkOrder, models.PROTECT, related_name="runs")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    # The vehicle whose manuals its references resolve in, even if the car's is later corrected.
    vehicle = models.ForeignKey(VehicleModel, models.PROTECT, related_name="+")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["order", "key"], name="run_key_once")]

    def __str__(self) -> str:
        return self.revision.document.title

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])


class RunEvent(models.Model):
    class Kind(models.TextChoices):
        ANSWER = "answer"
        JUMP = "jump"
        END = "end"
        UNDO = "undo"

    run = models.ForeignKey(Run, models.PROTECT, related_name="events")
    position = models.PositiveIntegerField()
    key = models.UUIDField()
    kind = models.CharField(max_length=10, choices=Kind)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    step = models.TextField()
    branch = models.PositiveIntegerField(null=True)
    chosen_step = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["run", "position"], name="event_position_once"),
            models.UniqueConstraint(fields=["run", "key"], name="event_key_once"),
        ]
        triggers = [pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete)]

    def __str__(self) -> str:
        return f"{self.kind} at step {self.step}"

    @property
    def move(self) -> walk.Move:
        if self.branch is not None:
            return walk.Answer(self.branch)
        if self.kind == self.Kind.JUMP:
            return walk.Jump(self.chosen_step, self.reason)
        return walk.End(self.reason) if self.kind == self.Kind.END else walk.Undo()

    @move.setter
    def move(self, move: walk.Move) -> None:
        match move:
            case walk.Answer(branch):
                self.kind, self.branch = self.Kind.ANSWER, branch
            case walk.Jump(step, reason):
                self.kind, self.chosen_step, self.reason = self.Kind.JUMP, step, reason
            case walk.End(reason):
                self.kind, self.reason = self.Kind.END, reason
            case walk.Undo():
                self.kind = self.Kind.UNDO
