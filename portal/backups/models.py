from django.db import models
from django.template.defaultfilters import pluralize
from django.utils import timezone


class BackupAttempt(models.Model):
    """Saved when it ends, so that a backup never holds itself as unfinished."""

    class Kind(models.TextChoices):
        SCHEDULED = "scheduled"
        MANUAL = "manual", "By command"
        UPGRADE = "before-upgrade", "Before an upgrade"
        RESTORE = "before-restore", "Before a restore"

    kind = models.CharField(max_length=20, choices=Kind)
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    path = models.TextField()
    size = models.BigIntegerField(default=0)
    missing_uploads = models.PositiveIntegerField(default=0)
    failure = models.TextField(blank=True)

    class Meta:
        ordering = ["-started_at"]

    def __str__(self) -> str:
        return self.path

    @property
    def shortfall(self) -> str:
        if not self.missing_uploads:
            return ""
        lacking = f"{self.missing_uploads:,} upload{pluralize(self.missing_uploads)}"
        return f"The backup lacks {lacking} that the server has lost. `baybook lost-uploads` says which."


class DismissedUpload(models.Model):
    """An upload that is lost for good, so that a backup without it counts as complete."""

    name = models.TextField(unique=True)

    def __str__(self) -> str:
        return self.name
