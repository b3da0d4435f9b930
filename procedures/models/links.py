"""The links in each revision, and the pages that they were bound to."""

from django.db import models

from procedures.core.format.ids import ID_LENGTH
from procedures.models.revisions import Procedure, Revision


class ReferenceQuerySet(models.QuerySet["Reference"]):
    def live(self) -> "ReferenceQuerySet":
        return self.filter(procedure__live=models.F("revision"), procedure__is_withdrawn=False)


class Reference(models.Model):
    """All of a revision's links to one title. It is not derived: titles change, so it could not be bound again."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="references")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="references")
    key = models.TextField(db_index=True)
    title = models.TextField()
    # The first step that holds such a link.
    step = models.TextField(blank=True)
    # The lasting id that an export gave for its page.
    stated_id = models.CharField(max_length=ID_LENGTH, blank=True, db_index=True)
    # None until its page arrives. Several if the title fits several, or if each vehicle has a page of its own.
    targets = models.ManyToManyField(Procedure, related_name="referred_to_by")

    objects = ReferenceQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title
