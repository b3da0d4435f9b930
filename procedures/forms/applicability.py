"""The boxes for an engine, a gearbox and a market."""

from django import forms

from procedures.core.applicability import read_list

EXAMPLES = {
    "engine": 'Such as "3.6L V6" or "2.0L QR20DE".',
    "gearbox": 'Such as "5-speed manual" or "CVT".',
    "market": 'Where it was sold new, such as "Canada".',
}
LIST_EXAMPLES = {
    "engines": 'Such as "3.6L V6, 4.6L V8". Leave it empty if the manual is for every engine.',
    "gearboxes": 'Such as "CVT" or "except manual".',
    "markets": 'Such as "USA, Canada" or "Asia except Thailand".',
}


class ListField(forms.CharField):
    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            if value:
                read_list(value)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
