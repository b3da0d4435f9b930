from django import forms

from procedures.core.walk import Answer, End, Jump, Move, Undo

LONGEST_REASON = 1000


class StartForm(forms.Form):
    key = forms.UUIDField()
    procedure = forms.IntegerField(min_value=1)


class MoveForm(forms.Form):
    """Whichever button was pressed sends `answer` or `action`."""

    key = forms.UUIDField()
    position = forms.IntegerField(min_value=0)
    answer = forms.IntegerField(min_value=0, required=False)
    action = forms.ChoiceField(choices=[(name, name) for name in ("jump", "end", "undo")], required=False)
    step = forms.CharField(required=False)
    reason = forms.CharField(
        required=False,
        max_length=LONGEST_REASON,
        error_messages={"max_length": f"Keep the reason to {LONGEST_REASON} characters."},
    )

    def clean(self) -> None:
        if not self.errors and (self.cleaned_data["answer"] is None) == (not self.cleaned_data["action"]):
            raise forms.ValidationError("Choose one answer.")

    def move(self) -> Move:
        match self.cleaned_data["action"]:
            case "jump":
                return Jump(self.cleaned_data["step"], self.cleaned_data["reason"])
            case "end":
                return End(self.cleaned_data["reason"])
            case "undo":
                return Undo()
        return Answer(self.cleaned_data["answer"])


class CloseForm(forms.Form):
    correction = forms.CharField(
        label="What was done", max_length=5000, required=False, widget=forms.Textarea({"rows": 4})
    )
