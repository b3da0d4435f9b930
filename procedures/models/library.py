"""Vehicles, their manuals, and the manuals' pictures."""

from django.db import models
from django.urls import reverse

from procedures.core.applicability import FEATURES, LONGEST_LIST, LONGEST_VALUE
from procedures.core.format.document import slug

LONGEST_MANUAL_TITLE = 200


class VehicleQuerySet(models.QuerySet["VehicleModel"]):
    def with_procedures(self) -> "VehicleQuerySet":
        readable = Manual.objects.filter(
            vehicles=models.OuterRef("pk"), procedures__live__isnull=False, procedures__is_withdrawn=False
        )
        return self.filter(models.Exists(readable))


class VehicleModel(models.Model):
    """A kind of car. `year` is empty when the manual does not state one."""

    make = models.CharField(max_length=60)
    model = models.CharField(max_length=120)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    # Stated only if every car of this kind has the same. A customer's car may give its own.
    engine = models.CharField(max_length=LONGEST_VALUE, blank=True)
    gearbox = models.CharField(max_length=LONGEST_VALUE, blank=True)
    market = models.CharField(max_length=LONGEST_VALUE, blank=True)
    # Set once, so that links survive a corrected name.
    slug = models.CharField(max_length=200, unique=True, editable=False)
    # Only one that an import added may go when an import is discarded.
    is_from_import = models.BooleanField(default=False, editable=False)

    objects = VehicleQuerySet.as_manager()

    class Meta:
        ordering = ["make", "model", "year"]

    def __str__(self) -> str:
        return f"{self.year or ''} {self.make} {self.model}".strip()

    def get_absolute_url(self) -> str:
        return reverse("vehicle", args=[self.slug])

    @property
    def name_key(self) -> str:
        return slug(str(self))


class Manual(models.Model):
    title = models.CharField(max_length=LONGEST_MANUAL_TITLE)
    vehicles = models.ManyToManyField(VehicleModel, related_name="manuals")
    # Runs and bookmarks still name these, and are sent on.
    former_vehicles = models.ManyToManyField(VehicleModel, related_name="+", editable=False)
    # In anyone's words, for readers. Only the three lists below are matched to a car.
    applies_to = models.CharField("Applies only to", max_length=200, blank=True)
    engines = models.CharField(max_length=LONGEST_LIST, blank=True)
    gearboxes = models.CharField(max_length=LONGEST_LIST, blank=True)
    markets = models.CharField(max_length=LONGEST_LIST, blank=True)
    is_sample = models.BooleanField(default=False, editable=False)
    is_from_import = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("manual-anywhere", args=[self.pk])

    @property
    def full_title(self) -> str:
        """Tells it from a vehicle's other manuals, which its title alone may not."""
        return f"{self.title} ({self.only_for})" if self.only_for else self.title

    @property
    def features(self) -> dict[str, str]:
        return dict(zip(FEATURES, (self.engines, self.gearboxes, self.markets), strict=True))

    @property
    def has_features(self) -> bool:
        return any(self.features.values())

    @property
    def only_for(self) -> str:
        """What readers are told that it applies to. Empty if that is every car of its vehicles."""
        return self.applies_to or "; ".join(f"{name} {listed}" for name, listed in self.features.items() if listed)


class Figure(models.Model):
    """A name never gets another picture, because frozen revisions refer to it."""

    manual = models.ForeignKey(Manual, models.CASCADE, related_name="figures")
    name = models.CharField(max_length=200)
    file = models.FileField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["manual", "name"], name="figure_name_once_a_manual")]

    def __str__(self) -> str:
        return self.name

    def read(self) -> bytes:
        with self.file.open("rb") as file:
            data: bytes = file.read()
        return data
