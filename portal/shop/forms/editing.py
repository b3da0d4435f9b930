"""The form under every edit. It remembers what it showed, so that it cannot overwrite what it never saw."""

import json
from typing import Any

from django import forms
from django.db.models import Model
from django.http import QueryDict

from portal.shop.changes import LONGEST_REASON, Clash, Edit, fingerprint


class EditForm(forms.Form):
    """Fields that share a name with one of the row's edit it. One that is not sent is left alone."""

    seen = forms.JSONField(widget=forms.HiddenInput, required=False)

    def __init__(
        self, data: Any, row: Model, *, is_amendment: bool = False, drafts: dict[str, Any] | None = None
    ) -> None:
        super().__init__(data)
        self.row = row
        self.fit_to_row()
        present = {name: getattr(row, name) for name in self.fields if hasattr(row, name)}
        self.fingerprints = {name: fingerprint(value) for name, value in present.items()}
        self.initial = present | (drafts or {}) | {"seen": self.fingerprints}
        self.sent = [name for name in present if not self._is_left_out(name)]
        for name in present.keys() - self.sent:
            self.fields[name].required = False
        if is_amendment:
            self.fields["reason"] = forms.CharField(
                label="Reason for amending a closed order", max_length=LONGEST_REASON
            )

    def fit_to_row(self) -> None:
        """Add, drop or adjust fields for `self.row`."""

    def _is_left_out(self, name: str) -> bool:
        is_unticked = isinstance(self.data, QueryDict) and isinstance(self.fields[name], forms.BooleanField)
        return self.is_bound and name not in self.data and not is_unticked

    def clean_seen(self) -> dict[str, str]:
        seen = self.cleaned_data["seen"] or self.fingerprints
        if not isinstance(seen, dict):
            raise forms.ValidationError("Reload this form.")
        return seen

    def edit(self) -> Edit:
        return Edit({name: self.cleaned_data[name] for name in self.sent}, self.cleaned_data["seen"])

    @property
    def reason(self) -> str:
        return str(self.cleaned_data.get("reason", ""))

    def show_clash(self, clash: Clash) -> None:
        """What was typed stays in its box, beside what the other person wrote. Saving again is then a choice."""
        before = self.cleaned_data["seen"]
        untouched = [name for name in self.sent if fingerprint(self.cleaned_data[name]) == before.get(name)]
        fresh = {name: self.fields[name].prepare_value(getattr(self.row, name)) for name in untouched}
        seen = before | {name: self.fingerprints[name] for name in untouched}
        seen |= {name: now for name, (now, _) in clash.present.items()}
        self.add_error(None, str(clash))
        for name, (_, shown) in clash.present.items():
            self.add_error(name, f"It now says “{shown}”. Save again to replace that with what is in this box.")
        self.data = {**dict(self.data.items()), **fresh, "seen": json.dumps(seen)}
