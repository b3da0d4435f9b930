"""Arranging a manual's contents."""

from django import forms

from procedures.extract.results import LONGEST_FOLDER_TITLE, folder_title
from procedures.forms.base import EditForm


class FolderForm(EditForm):
    title = forms.CharField(max_length=LONGEST_FOLDER_TITLE)

    def clean_title(self) -> str:
        if title := folder_title(self.cleaned_data["title"]):
            return title
        raise forms.ValidationError("A folder needs a title.")
