"""Each time that a history file added orders."""

from django.conf import settings
from django.db import models

from portal.shop import clock
from portal.shop.models.orders import WorkOrder


class HistoryImport(models.Model):
    """Imports are saved one at a time, so the imported orders in its range of numbers are its own."""

    file_name = models.TextField()
    first_number = models.BigIntegerField()
    last_number = models.BigIntegerField()
    count = models.PositiveIntegerField()
    # The dates out of its oldest and its latest order.
    since = models.DateField()
    until = models.DateField()
    # Nobody, on the command line.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)
    taken_back_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name

    @property
    def orders(self) -> models.QuerySet[WorkOrder]:
        return WorkOrder.objects.filter(is_imported=True, pk__range=(self.first_number, self.last_number))
