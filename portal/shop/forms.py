import re
import uuid
from dataclasses import replace
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.db.models import Q

from portal.shop.actions import Visit
from portal.shop.models import Car, Customer, DistanceUnit, Shop
from procedures.models import VehicleModel

HIGHEST_ODOMETER = 9_999_999
VIN_LENGTH = 17


class CapitalsField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").upper().split())


class OdometerField(forms.IntegerField):
    """Takes 84120, 84,120, 84.120 and 84 120. Tenths are refused, not read as a tenfold distance."""

    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    default_error_messages = {"invalid": "Type whole miles or kilometres, digits only, such as 84120."}

    def to_python(self, value: Any) -> int | None:
        text = str(value if value is not None else "").strip()
        if not re.fullmatch(r"\d*|\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})*|\d{1,2}(?:,\d\d)+,\d{3}", text):
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return super().to_python(re.sub(r"\D", "", text))


class ShopForm(forms.ModelForm[Shop]):
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones() - {"localtime"})],
        initial="UTC",
    )
    currency = CapitalsField(max_length=3, initial="USD")

    class Meta:
        model = Shop
        fields = ["name", "time_zone", "distance_unit", "decimal_mark", "currency", "tax_percent"]


class CarForm(forms.Form):
    vehicle = forms.ModelChoiceField(
        VehicleModel.objects.none(), required=False, empty_label="Not in the library", label="Vehicle"
    )
    description = forms.CharField(label="Or year, make and model", max_length=200, required=False)
    plate = CapitalsField(max_length=20, required=False)
    vin = CapitalsField(label="VIN or frame number", max_length=30, required=False)
    customer = forms.CharField(max_length=200)
    phone = forms.CharField(max_length=40, required=False, widget=forms.TextInput({"inputmode": "tel"}))
    distance_unit = forms.ChoiceField(label="Odometer shows", choices=DistanceUnit)

    def __init__(self, data: Any, car: Car) -> None:
        owner = car.owner if car.pk else Customer()
        initial = forms.model_to_dict(car) | {"customer": owner.name, "phone": owner.phone}
        super().__init__(data, initial=initial)
        self.car, self.owner = car, owner
        offered = Q(pk__in=VehicleModel.objects.with_procedures()) | Q(pk=car.vehicle_id)
        self.fields["vehicle"].queryset = VehicleModel.objects.filter(offered)  # type: ignore[attr-defined]

    def clean_vin(self) -> str:
        typed = str(self.cleaned_data["vin"]).replace(" ", "")
        # A dash is part of a Japanese frame number, but never of a VIN.
        bare = typed.replace("-", "")
        return bare if len(bare) == VIN_LENGTH else typed

    def clean(self) -> None:
        if not (self.cleaned_data.get("vehicle") or self.cleaned_data.get("description") or self.errors.get("vehicle")):
            self.add_error("vehicle", "Choose a vehicle, or type its year, make and model.")

    def filled_car(self) -> Car:
        """Not saved."""
        self.owner.name, self.owner.phone = self.cleaned_data["customer"], self.cleaned_data["phone"]
        self.car.owner = self.owner
        for name in ("vehicle", "description", "plate", "vin", "distance_unit"):
            setattr(self.car, name, self.cleaned_data[name])
        return self.car


class VisitForm(forms.Form):
    key = forms.UUIDField(widget=forms.HiddenInput)
    shop = forms.ModelChoiceField(Shop.objects.all(), empty_label=None)
    odometer = OdometerField(min_value=0, max_value=HIGHEST_ODOMETER)
    concern = forms.CharField(
        max_length=5000, help_text="What the customer says is wrong.", widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, data: Any, shop: Shop) -> None:
        super().__init__(data, initial={"shop": shop, "key": uuid.uuid4()})
        if Shop.objects.count() == 1:
            self.fields["shop"].widget = forms.HiddenInput()

    def visit(self) -> Visit:
        # A browser may keep the key when someone goes back and types in the next car. That is no double tap.
        typed = sorted((name, value) for name, value in self.data.items() if name != "csrfmiddlewaretoken")
        visit = Visit(**self.cleaned_data)
        return replace(visit, key=uuid.uuid5(visit.key, repr(typed)))
