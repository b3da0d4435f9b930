"""The upload, and the answers that say how to read it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from portal.history.columns import Field
from portal.history.reading import Choices
from portal.history.records import History, PastCar
from portal.history.tables import MAX_BYTES, Column, Layout, too_large
from portal.shop.cars import cars_with_plates
from portal.shop.changes import LONGEST_REASON
from portal.shop.match_keys import are_one_plate
from portal.shop.models import Car, DistanceUnit, Shop
from portal.shop.vin_text import tidy_vin

_FROM_THE_FILE = ("", "As the file shows")


class UploadForm(forms.Form):
    file = forms.FileField(
        label="CSV or XLSX file",
        help_text=f"Up to {MAX_BYTES // 10**6} MB.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )

    def clean_file(self) -> "UploadedFile[bytes]":
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        if (file.size or 0) > MAX_BYTES:
            raise forms.ValidationError(str(too_large()))
        return file


class TakeBackForm(forms.Form):
    reason = forms.CharField(label="Why", max_length=LONGEST_REASON, help_text="It is logged on each order.")


class AnswersForm(forms.Form):
    dates = forms.ChoiceField(
        label="03/04/2025 means",
        required=False,
        choices=[_FROM_THE_FILE, ("day", "3 April: the day is first"), ("month", "March 4: the month is first")],
    )
    decimal_mark = forms.ChoiceField(
        label="1,234 means",
        required=False,
        choices=[_FROM_THE_FILE, (".", "Over a thousand: 1,234.00"), (",", "Just over one: 1,23")],
    )
    car = forms.CharField(
        label="The car", required=False, max_length=30, help_text="For rows that name none: a VIN, or a plate on file."
    )
    unit = forms.ChoiceField(
        label="Odometers are in",
        required=False,
        choices=[("", "The car's unit, or the shop's"), *DistanceUnit.choices],
        help_text="Where the file does not say.",
    )
    shop = forms.ModelChoiceField(Shop.objects.all(), label="Done at", empty_label=None)

    def clean_car(self) -> PastCar | None:
        typed = self.cleaned_data["car"].upper()
        if not typed:
            return None
        vin = tidy_vin(typed)
        cars = list(Car.objects.filter(vin=vin))
        cars = cars or [car for car in cars_with_plates([typed]) if are_one_plate(car.plate, typed)]
        if len(cars) > 1:
            raise forms.ValidationError("More than one car has that plate. Give its VIN.")
        if cars:
            return PastCar(vin=cars[0].vin) if cars[0].vin else PastCar(plate=cars[0].plate)
        # Shorter than any frame number.
        if len(vin) < 9:
            raise forms.ValidationError("No car on file has that plate. For a new car, give its VIN.")
        return PastCar(vin=vin[:30])

    def choices(self) -> Choices:
        answers = self.cleaned_data
        day_first = {"day": True, "month": False}.get(answers.get("dates", ""))
        return Choices(chosen_columns(self.data), day_first, answers.get("decimal_mark", ""), answers.get("car"))

    def fingerprint(self, history: History) -> str:
        """Of all that decides what is imported, so that nothing is imported in a way that was not previewed."""
        columns = [column.field for column in columns_to_map(history)]
        return json.dumps([[str(self[name].value() or "") for name in self.fields], columns])


def chosen_columns(data: Any) -> dict[str, Field | None]:
    """Each list of meanings is sent with its column's heading."""
    chosen: dict[str, Field | None] = {}
    if isinstance(data, QueryDict):
        for heading, meaning in zip(data.getlist("heading"), data.getlist("meaning"), strict=False):
            with suppress(KeyError):
                chosen[heading] = Field[meaning] if meaning else None
    return chosen


def columns_to_map(history: History) -> Iterator[Column]:
    """A heading that several sheets share is mapped once."""
    seen = set()
    for column in (column for table in history.tables if table.layout != Layout.NATIVE for column in table.columns):
        if column.name not in seen and (column.field or column.sample or not column.name.startswith("(column ")):
            seen.add(column.name)
            yield column
