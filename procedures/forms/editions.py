"""What an admin decides about a new edition."""

from django import forms
from django.http import QueryDict

from procedures.imports.gone import earlier_files
from procedures.models import Import


class _FilesField(forms.ModelMultipleChoiceField[Import]):
    def label_from_instance(self, file: Import) -> str:
        return f"{file.name} (pages: {vars(file)['page_count']:,})"


class FilesReplacedForm(forms.Form):
    replaces = _FilesField(None, label="The files it replaces", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, job: Import, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"replaces": job.replaces.all()})
        self.fields["replaces"].queryset = earlier_files(job)  # type: ignore[attr-defined]
