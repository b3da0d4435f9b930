"""Fields that take a value however people type it, or say what is wrong."""

import re
import uuid
from decimal import Decimal
from typing import Any

from babel.numbers import NumberFormatError, parse_decimal
from django import forms

from portal.accounts.models import User
from portal.shop.money import locale_for
from portal.shop.numbers import HIGHEST_ODOMETER, plain_number
from portal.shop.vin_text import tidy_vin

LONGEST_TEXT = 20_000


class CapitalsField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").upper().split())


class VinField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy_vin(super().to_python(value) or "")


class TextField(forms.CharField):
    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        super().__init__(max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        # Browsers send CRLF, which would make untouched text look edited.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class DayField(forms.DateField):
    """Only what a date picker sends, since 03/04 could be either of two days."""

    input_formats = ["%Y-%m-%d"]
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    default_error_messages = {"invalid": "Give a real date as year-month-day, such as 2026-03-31."}


class OdometerField(forms.IntegerField):
    """Takes 84120, 84,120, 84.120 and 84 120. Tenths are refused, not read as a tenfold distance."""

    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    default_error_messages = {"invalid": "Type whole miles or kilometres, digits only, such as 84120."}

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=HIGHEST_ODOMETER, **options)

    def to_python(self, value: Any) -> int | None:
        text = str(value if value is not None else "").strip()
        if not re.fullmatch(r"\d*|\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})*|\d{1,2}(?:,\d\d)+,\d{3}", text):
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return super().to_python(re.sub(r"\D", "", text))


class AmountField(forms.DecimalField):
    """Read by the shop's decimal mark. 12,50 where the mark is a point is refused, not read as 1250."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
    decimal_mark = "."

    def to_python(self, value: Any) -> Any:
        if not isinstance(value, str) or not value.strip():
            return super().to_python(value.strip() if isinstance(value, str) else value)
        bare = re.sub(r"[\s$€£¥'’]", "", value).replace("−", "-")
        advice = forms.ValidationError(f"Type a number such as 1234{self.decimal_mark}50.", code="invalid")
        if not re.fullmatch(r"-?[\d.,]{1,20}", bare):
            raise advice
        try:
            return parse_decimal(bare, locale_for(self.decimal_mark), strict=True)
        except NumberFormatError:
            raise advice from None

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, Decimal):
            return value
        return (f"{value:.2f}" if self.decimal_places == 2 else plain_number(value)).replace(".", self.decimal_mark)


def use_decimal_mark(form: forms.Form, decimal_mark: str) -> None:
    for field in form.fields.values():
        if isinstance(field, AmountField):
            field.decimal_mark = decimal_mark


def odometer_reason_field() -> forms.CharField:
    """Out of sight until a reading is queried."""
    label, examples = "Why the odometer is right", "Such as a new instrument cluster, or a wrong reading last time."
    return forms.CharField(label=label, help_text=examples, max_length=200, required=False, widget=forms.HiddenInput)


def technician_field(present: int | None = None) -> "forms.ModelChoiceField[User]":
    offered = User.objects.filter(is_active=True) | User.objects.filter(pk=present or 0)
    return forms.ModelChoiceField(offered, required=False, empty_label="Nobody yet")


class OnceForm(forms.Form):
    """Adds something once, however often it is sent."""

    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    def clean_key(self) -> uuid.UUID:
        # A browser may keep the key when someone goes back and types in the next thing. That is no double tap.
        typed = sorted((name, str(value)) for name, value in self.data.items() if name != "csrfmiddlewaretoken")
        return uuid.uuid5(self.cleaned_data["key"], ascii(typed))
