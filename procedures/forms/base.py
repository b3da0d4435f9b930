"""The forms under every edit. They remember what they showed, so that they cannot overwrite what they never saw."""

import json
from typing import Any

from django import forms
from django.db.models import Model
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from procedures.edits import Clash, Difference, Edit, Row, fingerprint, save_edit, value_of


class BaseEditForm(forms.BaseForm):
    """Fields that share a name with one of the row's edit it. One that is not sent is left alone."""

    def remember(self, row: Model) -> None:
        """Call it once the fields are settled."""
        self.present = {name: value_of(row, name) for name in self.fields if hasattr(type(row), name)}
        self.fingerprints = {name: fingerprint(value) for name, value in self.present.items()}
        self.sent = [name for name in self.present if not self._is_left_out(name)]
        self.fields["seen"] = forms.JSONField(widget=forms.HiddenInput, required=False, initial=self.fingerprints)

    def _is_left_out(self, name: str) -> bool:
        # A browser sends nothing for a box that is not ticked.
        is_tick = isinstance(self.fields[name].widget, forms.CheckboxInput | forms.CheckboxSelectMultiple)
        return self.is_bound and name not in self.data and not (is_tick and isinstance(self.data, QueryDict))

    def clean_seen(self) -> dict[str, str]:
        seen = self.cleaned_data["seen"] or {}
        if not isinstance(seen, dict):
            raise forms.ValidationError("Reload this form.")
        return self.fingerprints | seen

    def changes(self) -> dict[str, Any]:
        seen = self.cleaned_data.get("seen", self.fingerprints)
        typed = {name: self.cleaned_data[name] for name in self.sent if name in self.cleaned_data}
        return {name: value for name, value in typed.items() if fingerprint(value) != seen[name]}

    def merged(self) -> dict[str, Any]:
        """The row as saving would leave it. A rule across fields must judge this, and not a stale box."""
        return self.present | self.changes()

    def edit(self) -> Edit:
        return Edit({name: self.cleaned_data[name] for name in self.sent}, self.cleaned_data["seen"])

    def show_clash(self, clash: Clash) -> None:
        """What was typed stays in its box, beside what the other person wrote. Saving again is then a choice."""
        changes = self.changes()
        untouched = [name for name in self.sent if name not in changes]
        seen = self.cleaned_data["seen"] | {name: self.fingerprints[name] for name in untouched}
        seen |= {name: now for name, (now, _) in clash.present.items()}
        self.add_error(None, str(clash))
        for name, (_, shown) in clash.present.items():
            self.add_error(name, f"It now says “{shown}”. Save again to replace that with what is in this box.")
        data: MultiValueDict[str, Any] = MultiValueDict()
        data.update(self.data)
        for name in untouched:
            fresh = self.fields[name].prepare_value(self.present[name])
            data.setlist(name, fresh if isinstance(fresh, list) else [fresh])
        data["seen"] = json.dumps(seen)
        self.data = data


class EditForm(BaseEditForm, forms.Form):
    """Its `edit()` goes to an action, which calls `apply_edit`."""

    def __init__(self, data: Any, row: Model, *, drafts: dict[str, Any] | None = None) -> None:
        super().__init__(data)
        self.row = row
        self.fit_to_row()
        self.remember(row)
        self.initial = self.present | (drafts or {})
        for name in self.present.keys() - self.sent:
            self.fields[name].required = False

    def fit_to_row(self) -> None:
        """Add, drop or adjust fields for `self.row`."""


class ModelEditForm(BaseEditForm, forms.ModelForm[Row]):
    """Use it in place of ModelForm."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.remember(self.instance)
        # What saving changed in a row that was there before.
        self.differences: list[Difference] = []

    def _get_validation_exclusions(self) -> set[str]:
        # A box that was left alone is not saved, so its value must not be refused as another row's.
        excluded: set[str] = super()._get_validation_exclusions()  # type: ignore[misc]
        return excluded | (self.present.keys() - self.changes().keys() if self.instance.pk else set())

    def save(self, commit: bool = True) -> Row:
        if commit and self.instance.pk:
            self.instance, self.differences = save_edit(self.instance, self.edit())
            return self.instance
        return super().save(commit)
