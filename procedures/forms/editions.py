"""What an admin decides about a new edition."""

from typing import Any

from django import forms

from procedures.imports.gone import earlier_files
from procedures.models import Import


class _FilesField(forms.ModelMultipleChoiceField[Import]):
    def label_from_instance(self, file: Import) -> str:
        return f"{file.name} (pages: {vars(file)['page_count']:,})"


class FilesReplacedForm(forms.Form):
    files = _FilesField(None, label="It is a new edition of", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, *arguments: Any, job: Import) -> None:
        super().__init__(*arguments, initial={"files": job.replaces.all()})
        self.fields["files"].queryset = earlier_files(job)  # type: ignore[attr-defined]
