from zoneinfo import available_timezones

from django import forms

from portal.shop.forms.fields import CapitalsField
from portal.shop.models import Shop


class FirstShopForm(forms.ModelForm[Shop]):
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones() - {"localtime"})],
        initial="UTC",
    )
    currency = CapitalsField(max_length=3, initial="USD")

    class Meta:
        model = Shop
        fields = ["name", "time_zone", "distance_unit", "decimal_mark", "currency", "tax_percent"]


class ShopForm(FirstShopForm):
    class Meta:
        model = Shop
        fields = [
            *FirstShopForm.Meta.fields,
            "taxes_labour",
            "labour_rate",
            "address",
            "comeback_days",
            "comeback_distance",
        ]
        widgets = {"address": forms.Textarea({"rows": 2})}
        help_texts = {"tax_percent": "An order keeps the tax and the currency that it was opened with."}
