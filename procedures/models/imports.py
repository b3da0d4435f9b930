"""A file on its way into the library, and the procedures that were read from it."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse

from procedures.core.format.findings import Finding
from procedures.extract.results import SourceLine
from procedures.models.library import Manual


class Import(models.Model):
    """One row is both the kept original and the worker's queue entry."""

    class Status(models.TextChoices):
        READING = "reading"
        READY = "ready", "Ready to review"
        PUBLISHING = "publishing"
        PUBLISHED = "published"
        FAILED = "failed"
        CANCELLED = "cancelled"

    name = models.CharField(max_length=255)
    folder = models.UUIDField(default=uuid.uuid4)
    original = models.FileField(max_length=300)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    # Files sent together. They add to one another, where a later file updates an earlier one.
    batch = models.UUIDField()
    vehicle_name = models.CharField(max_length=200, blank=True)
    vehicle_key = models.CharField(max_length=200, blank=True)
    manual_title = models.TextField(blank=True)
    # Set from the start if the manual was chosen, and otherwise once the file is read.
    manual = models.ForeignKey(Manual, models.SET_NULL, null=True, related_name="imports")
    # The published import whose kept file this one reads again.
    first_reading = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    status = models.CharField(max_length=12, choices=Status, default=Status.READING)
    attempts = models.PositiveSmallIntegerField(default=0)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    failure = models.TextField(blank=True)
    remarks = models.JSONField(default=list)

    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    published_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["sha256", "vehicle_key", "manual_title"],
                condition=models.Q(status__in=["reading", "ready", "publishing"]),
                name="same_file_waits_once",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def is_working(self) -> bool:
        return self.status in (self.Status.READING, self.Status.PUBLISHING)

    @property
    def arrival(self) -> int:
        """Orders files by when they were sent. Reading one again does not make it newer."""
        return self.first_reading_id or self.pk

    @property
    def picture_folder(self) -> str:
        return f"imports/{self.folder}/pictures"


class Candidate(models.Model):
    """One procedure as a file gave it, beside the lines that it was read from."""

    class Outcome(models.TextChoices):
        NEW = "new"
        UPDATED = "updated", "Replaces the earlier import"
        UNCHANGED = "unchanged"
        CONFLICT = "conflict", "Differs from the library"
        KEPT = "kept", "The library's text was kept"

    source = models.ForeignKey(Import, models.CASCADE, related_name="candidates")
    position = models.PositiveIntegerField()
    title = models.CharField(max_length=300)
    title_key = models.TextField()
    kind = models.CharField(max_length=10)
    step_count = models.PositiveIntegerField()
    markdown = models.TextField()
    stored_findings = models.JSONField()
    defect_count = models.PositiveIntegerField()
    is_held_back = models.BooleanField(default=False)
    # False only for one that was read before imports were counted, until the worker has counted it.
    is_counted = models.BooleanField(default=True)
    stored_lines = models.JSONField()
    source_path = models.TextField(blank=True)
    scanned_pages = models.JSONField(default=list)
    outcome = models.CharField(max_length=10, choices=Outcome)
    procedure = models.ForeignKey("Procedure", models.SET_NULL, null=True, related_name="candidates")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["source", "position"], name="candidate_position_once")]
        indexes = [
            models.Index(fields=["source", "position"], condition=models.Q(is_counted=False), name="candidate_to_count")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("candidate", args=[self.pk])

    @property
    def findings(self) -> list[Finding]:
        return [Finding(**stored) for stored in self.stored_findings]

    @property
    def source_lines(self) -> list[SourceLine]:
        return [SourceLine(*stored) for stored in self.stored_lines]

    @property
    def pdf_pages(self) -> list[int]:
        return sorted({line.page for line in self.source_lines if line.page} | set(self.scanned_pages))
