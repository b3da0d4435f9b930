"""A manual's contents: a tree of folders, in which a page may stand in many places."""

import hashlib
from collections.abc import Sequence

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse

from procedures.extract.results import LONGEST_FOLDER_TITLE
from procedures.models.library import Manual
from procedures.models.revisions import Procedure


def arranging_url(manual_id: int, folder_id: int | None) -> str:
    return reverse("arrange-folder", args=[manual_id, folder_id]) if folder_id else reverse("arrange", args=[manual_id])


class ContentsQuerySet(models.QuerySet["ContentsEntry"]):
    def folders(self) -> "ContentsQuerySet":
        return self.filter(procedure=None)

    def published(self) -> "ContentsQuerySet":
        """The places of the pages that technicians may read."""
        return self.filter(procedure__live__isnull=False, procedure__is_withdrawn=False)

    def under(self, folder: "ContentsEntry | None") -> "ContentsQuerySet":
        """At any depth. None is the top."""
        return self.filter(ancestors__contains=[folder.pk]) if folder else self

    def next_position(self) -> int:
        return (self.aggregate(last=models.Max("position"))["last"] or 0) + 1


class ContentsEntry(models.Model):
    """A folder, which has a title, or one place of a page. Change them only with the manual locked."""

    manual = models.ForeignKey(Manual, models.CASCADE, related_name="contents", db_index=False)
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="children")
    # The ids of the folders that hold it, from the top down, so that a whole branch or trail is one query.
    ancestors = ArrayField(models.BigIntegerField(), default=list)
    position = models.PositiveIntegerField()
    title = models.CharField(max_length=LONGEST_FOLDER_TITLE, blank=True)
    procedure = models.ForeignKey(Procedure, models.CASCADE, null=True, related_name="places")
    # An admin put it here, so no import moves it.
    is_arranged = models.BooleanField(default=False)

    objects = ContentsQuerySet.as_manager()

    class Meta:
        ordering = ["position", "pk"]
        indexes = [GinIndex(fields=["ancestors"], name="contents_ancestors")]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(title="") ^ models.Q(procedure=None), name="contents_folder_or_page"
            ),
            models.UniqueConstraint(
                fields=["manual", "parent", "title", "procedure"], nulls_distinct=False, name="contents_once_a_folder"
            ),
        ]

    def __str__(self) -> str:
        return self.title or str(self.procedure)

    def get_absolute_url(self) -> str:
        """Where admins arrange it. Readers see a folder under a vehicle."""
        return arranging_url(self.manual_id, self.pk if self.is_folder else self.parent_id)

    @property
    def is_folder(self) -> bool:
        return self.procedure_id is None

    @property
    def path(self) -> list[int]:
        """The `ancestors` of whatever stands in this folder."""
        return [*self.ancestors, self.pk]

    def put_in(self, folder: "ContentsEntry | None") -> "ContentsEntry":
        """Not saved."""
        self.parent, self.ancestors = folder, folder.path if folder else []
        return self


class SourcePlace(models.Model):
    """A folder, or a page's place, as the last file to name it gave it.

    Comparing the next edition with these tells what the maker changed from what an admin did.
    """

    manual = models.ForeignKey(Manual, models.CASCADE, related_name="source_places", db_index=False)
    folders = ArrayField(models.TextField())
    # A digest of `folders`, which may be too long to index.
    key = models.CharField(max_length=32)
    procedure = models.ForeignKey(Procedure, models.CASCADE, null=True, related_name="source_places")
    # What stands for it in the contents. None for a place that an admin took out, or for the top of the manual.
    entry = models.ForeignKey(ContentsEntry, models.SET_NULL, null=True, related_name="source_places")
    # Its rank in the last file that was imported, if that file has it.
    order = models.PositiveIntegerField(null=True)
    is_hint = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["manual", "key", "procedure"], nulls_distinct=False, name="source_place_once"
            )
        ]

    def __str__(self) -> str:
        return " > ".join(self.folders)


def folders_key(folders: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(folders).encode()).hexdigest()[:32]
