from decimal import Decimal
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse

from procedures.models import Procedure, Tool, VehicleModel


class DistanceUnit(models.TextChoices):
    MILES = "mi", "miles"
    KILOMETRES = "km", "km"


class Shop(models.Model):
    name = models.CharField("Shop's name", max_length=100, unique=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    currency = models.CharField(
        max_length=3, default="USD", validators=[RegexValidator(r"^[A-Z]{3}$", "Use three letters, such as USD.")]
    )
    tax_percent = models.DecimalField(
        "Tax, %",
        max_digits=7,
        decimal_places=4,
        default=Decimal(0),
        validators=[MinValueValidator(0), MaxValueValidator(100)],
    )
    distance_unit = models.CharField(
        "Most odometers show", max_length=2, choices=DistanceUnit, default=DistanceUnit.MILES
    )
    decimal_mark = models.CharField(
        "A typed 1,800 means",
        max_length=1,
        choices=[(".", "one thousand eight hundred"), (",", "one point eight")],
        default=".",
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class OwnedTool(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="tools")
    tool = models.ForeignKey(Tool, models.CASCADE, related_name="+")
    place = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "tool"], name="tool_once_a_shop")]

    def __str__(self) -> str:
        return f"{self.tool} at {self.shop}"


class Customer(models.Model):
    name = models.CharField(max_length=200)
    phone = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return self.name


class Car(models.Model):
    """`vehicle` ties it to the library's manuals; `description` names a car that the library lacks."""

    owner = models.ForeignKey(Customer, models.PROTECT, related_name="cars")
    vehicle = models.ForeignKey(VehicleModel, models.PROTECT, null=True, blank=True, related_name="+")
    description = models.CharField(max_length=200, blank=True)
    vin = models.CharField(max_length=30, blank=True)
    plate = models.CharField(max_length=20, blank=True)
    distance_unit = models.CharField(max_length=2, choices=DistanceUnit)
    # By each fact's key: {"holds": true, "wording": "keyless start"}. One that is absent is unknown.
    facts = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vin"], condition=~models.Q(vin=""), name="vin_once")]

    def __str__(self) -> str:
        return self.description or str(self.vehicle)

    def get_absolute_url(self) -> str:
        return reverse("car", args=[self.pk])


class WorkOrder(models.Model):
    """The customer and the odometer's unit are copied from the car, which may later change hands or clusters."""

    # From the form that opened it, so that a double tap opens one order.
    key = models.UUIDField(unique=True)
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="orders")
    car = models.ForeignKey(Car, models.PROTECT, related_name="orders")
    customer = models.ForeignKey(Customer, models.PROTECT, related_name="orders")
    odometer = models.PositiveIntegerField()
    distance_unit = models.CharField(max_length=2, choices=DistanceUnit)
    concern = models.TextField()
    correction = models.TextField(blank=True)
    # Steps and torques that were still open at closing, in words.
    left_undone = models.JSONField(default=list)

    opened_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    opened_at = models.DateTimeField(auto_now_add=True)
    closed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)
    # The shop's own date at closing, which a later change of time zone must not move.
    closed_on = models.DateField(null=True)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["-id"], condition=models.Q(closed_at=None), name="open_orders")]

    def __str__(self) -> str:
        return f"Order {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.pk])

    @property
    def number(self) -> int:
        return self.pk

    @property
    def is_open(self) -> bool:
        return self.closed_at is None


class PartLine(models.Model):
    order = models.ForeignKey(WorkOrder, models.PROTECT, related_name="parts")
    name = models.CharField(max_length=300)
    # The job whose kit it came from.
    job = models.ForeignKey(Procedure, models.PROTECT, null=True, related_name="+")
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    added_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["order", "job", "name"], name="kit_part_once")]

    def __str__(self) -> str:
        return self.name
