"""Tools and trouble codes, as admins keep them."""

from django.db import models
from django.urls import reverse

from procedures.core.format.document import slug
from procedures.models.library import VehicleModel


def tool_key(number: str, name: str) -> str:
    """GE-42401-A and GE 42401A are one tool. One without a number goes by its name."""
    return (slug(number).replace("-", "") or slug(name))[:200]


class Tool(models.Model):
    """Added when a procedure first names it. The key stays as procedures spell it, whatever is edited here."""

    key = models.CharField(max_length=200, unique=True, editable=False)
    number = models.CharField(max_length=200, blank=True)
    name = models.CharField(max_length=300, blank=True)
    note = models.TextField(max_length=2000, blank=True, help_text="Such as an equivalent, or where to hire one.")

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        return f"{self.number} {self.name}".strip()

    def get_absolute_url(self) -> str:
        return reverse("tool", args=[self.key])


class CodeNote(models.Model):
    """The shop's own entry for a code. It belongs to one vehicle, because makers reuse codes."""

    vehicle = models.ForeignKey(VehicleModel, models.CASCADE, related_name="code_notes")
    code = models.CharField(max_length=16)
    meaning = models.CharField(max_length=300)
    note = models.TextField(max_length=2000, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vehicle", "code"], name="code_note_once")]

    def __str__(self) -> str:
        return self.code
