"""The upload form."""

from typing import Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile
from django.utils import timezone

from procedures.actions.vehicles import read_vehicle_name
from procedures.imports.destinations import manual_named
from procedures.imports.upload import check_file
from procedures.models import Manual
from procedures.refusals import Refused


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFilesField(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or ()]


class UploadForm(forms.Form):
    vehicle = forms.CharField(
        max_length=190,
        required=False,
        help_text='Year, make and model, such as "2003 Pontiac Vibe". A zip export or saved page may name its own.',
        widget=forms.TextInput({"list": "vehicle-names", "autocomplete": "off"}),
    )
    file = SeveralFilesField(label="Files", required=False, allow_empty_file=True)
    manual = forms.CharField(
        label="Manual's title",
        required=False,
        help_text="Leave empty to use each file's name. Give an existing manual's title to add to it or update it.",
        widget=forms.TextInput({"list": "manual-titles", "autocomplete": "off"}),
    )
    pasted = forms.CharField(label="Or paste text", required=False, strip=False, widget=forms.Textarea({"rows": 4}))

    def __init__(self, *args: Any, into: Manual | None = None, **kwargs: Any) -> None:
        """With `into`, the manual is chosen already and nothing is named."""
        super().__init__(*args, **kwargs)
        self.chosen = into
        if into:
            del self.fields["vehicle"], self.fields["manual"]
            self.fields["into"] = forms.IntegerField(widget=forms.HiddenInput, required=False, initial=into.pk)

    def clean_manual(self) -> str:
        title: str = self.cleaned_data["manual"]
        if title and (vehicle := self.cleaned_data.get("vehicle")):
            try:
                manual_named(title, [read_vehicle_name(vehicle)])
            except Refused as refusal:
                raise forms.ValidationError(str(refusal)) from refusal
        return title

    def clean_vehicle(self) -> str:
        name: str = self.cleaned_data["vehicle"]
        try:
            return name and str(read_vehicle_name(name))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    def clean(self) -> None:
        if self.errors:
            return
        files = self.files_to_import()
        if not files:
            self.add_error("file", "Choose a file, or paste some text.")
        vehicle = str(self.chosen.vehicles.first() or "") if self.chosen else self.cleaned_data["vehicle"]
        for name, file in files:
            try:
                check_file(name, file.size, vehicle)
            except Refused as refusal:
                self.add_error(None, str(refusal))

    def files_to_import(self) -> list[tuple[str, "File[bytes]"]]:
        files = [(file.name, file) for file in self.cleaned_data["file"]]
        if (pasted := self.cleaned_data["pasted"]).strip():
            # The mark tells the reader the encoding, which it would otherwise have to work out.
            files.append(
                (f"Pasted {timezone.localtime():%Y-%m-%d %H.%M.%S}.txt", ContentFile(pasted.encode("utf-8-sig")))
            )
        return files
