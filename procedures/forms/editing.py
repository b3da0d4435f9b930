"""Writing, publishing and remarking on procedures."""

from typing import Any

from django import forms

from procedures.core.format.document import slug
from procedures.core.format.front_matter import LONGEST_TITLE
from procedures.core.format.parse import LONGEST_SOURCE
from procedures.core.format.plain import step_label
from procedures.models import Remark, Revision


class NewProcedureForm(forms.Form):
    title = forms.CharField(max_length=LONGEST_TITLE)
    kind = forms.ChoiceField(
        label="Start it as",
        choices=[("diagnosis", "A diagnosis, with questions"), ("job", "A repair job"), ("page", "A page to read")],
    )
    system = forms.CharField(max_length=LONGEST_TITLE, required=False, help_text='Such as "Engine cooling".')

    def clean_title(self) -> str:
        title = " ".join(self.cleaned_data["title"].split())
        if not slug(title):
            raise forms.ValidationError("A title needs a letter or a digit.")
        return title


class DraftForm(forms.Form):
    source = forms.CharField(strip=False, required=False, max_length=LONGEST_SOURCE)
    based_on = forms.IntegerField(required=False)
    stamp = forms.UUIDField(required=False)
    window = forms.UUIDField()

    def clean_source(self) -> str:
        # Browsers send a text area's lines with CRLF.
        return str(self.cleaned_data["source"]).replace("\r\n", "\n")


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=400, help_text="Kept in the procedure's history.")
    seen_live = forms.IntegerField(widget=forms.HiddenInput)


class VouchForm(ReasonForm):
    has_compared = forms.BooleanField(label="I have compared every step, answer and torque with the source")


class PublishForm(forms.Form):
    stamp = forms.UUIDField(widget=forms.HiddenInput)
    reason = forms.CharField(label="Why is it changing?", max_length=400, help_text="Kept in the procedure's history.")
    accepts_defects = forms.BooleanField(label="Publish it with the gaps listed above", required=False)
    is_checked = forms.BooleanField(
        label="I have checked the whole procedure",
        required=False,
        help_text='Otherwise technicians see it as "unchecked".',
    )


class RemarkForm(forms.Form):
    key = forms.UUIDField(widget=forms.HiddenInput)
    kind = forms.ChoiceField(
        label="This is",
        choices=[
            (Remark.Kind.NOTE, "A shop note: a tip for the next person"),
            (Remark.Kind.FLAG, "A flag: this is wrong, and an admin should look"),
        ],
        widget=forms.RadioSelect,
    )
    text = forms.CharField(label="What should they know?", max_length=2000, widget=forms.Textarea({"rows": 4}))


class MoveRemarkForm(forms.Form):
    def __init__(self, *args: Any, revision: Revision, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        steps = [(revision.step_ids[key], step_label(placed)) for key, placed in revision.document.steps.items()]
        choices = [("", "The whole page"), *steps]
        self.fields["step"] = forms.ChoiceField(label="It belongs at", choices=choices, required=False)
