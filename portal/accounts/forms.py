from typing import Any
from uuid import uuid4

from django import forms
from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UsernameField
from django.http import HttpRequest, QueryDict

from portal.accounts.login_throttle import password_try
from portal.accounts.models import User
from portal.accounts.tokens import DEFAULT_DAYS
from procedures.access import signed_in
from procedures.edits import Edit
from procedures.forms.base import ModelEditForm
from procedures.views.forms import posted


class SignInForm(AuthenticationForm):
    request: HttpRequest
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That username and password do not match."}

    def clean(self) -> dict[str, Any]:
        # With a box left empty nothing is checked, which must not pass for a right password.
        if self.errors:
            return self.cleaned_data
        with password_try(self.request, self.cleaned_data["username"]):
            return super().clean()


class ConfirmPasswordForm(forms.Form):
    """Whoever picks up a signed-in tablet must not be able to give themselves a way back in."""

    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)

    def __init__(self, request: HttpRequest, data: QueryDict | None) -> None:
        super().__init__(data)
        self.request = request

    def clean_password(self) -> None:
        user = signed_in(self.request)
        with password_try(self.request, user.username):
            if not user.check_password(self.cleaned_data["password"]):
                raise forms.ValidationError("That is not your password.")


class TokenForm(ConfirmPasswordForm):
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    name = forms.CharField(label="What will use it?", max_length=100)
    days = forms.ChoiceField(
        label="Expires",
        choices=[(30, "In 30 days"), (DEFAULT_DAYS, f"In {DEFAULT_DAYS} days"), (365, "In a year"), ("never", "Never")],
        initial=DEFAULT_DAYS,
        required=False,
    )
    field_order = ["name", "days", "password"]

    def __init__(self, request: HttpRequest, data: QueryDict | None) -> None:
        super().__init__(request, data)
        # The demo's people have no passwords to ask for.
        if settings.DEMO and not signed_in(request).has_usable_password():
            del self.fields["password"]

    def clean_days(self) -> int | None:
        choice = self.cleaned_data["days"]
        return None if choice == "never" else int(choice or DEFAULT_DAYS)


class OwnPasswordForm(PasswordChangeForm):
    keeps_tokens = forms.BooleanField(
        label="Keep my API tokens",
        required=False,
        help_text="Otherwise they are revoked, and programs that use them stop. Keep them only if nobody else knew "
        "the old password.",
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(signed_in(request), posted(request))
        self.request = request
        self.fields["new_password1"].help_text = "At least 8 characters."
        if not signed_in(request).tokens.filter(revoked_at=None).exists():
            del self.fields["keeps_tokens"]

    def clean_old_password(self) -> str:
        with password_try(self.request, signed_in(self.request).username):
            return super().clean_old_password()


class UserForm(ModelEditForm[User]):
    new_password = forms.CharField(
        label="Password",
        strip=False,
        max_length=200,
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["name", "username", "new_password", "role", "is_active"]
        field_classes = {"username": UsernameField}
        help_texts = {
            "role": "Technicians open orders and follow procedures. Managers open, close and review orders. "
            "Admins do all of that, and look after the library and the people."
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["new_password"].required = False
            self.fields[
                "new_password"
            ].help_text = "Leave empty to keep the present one. A new one removes the PIN and revokes API tokens."

    def edit(self) -> Edit:
        edit = super().edit()
        if self.cleaned_data["new_password"]:
            edit.wanted["password"] = self.instance.password
        return edit

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if password:
            password_validation.validate_password(password, User(username=self.cleaned_data.get("username", "")))
            self.instance.set_password(password)
        return password


class FirstAdminForm(UserForm):
    """With nobody else to reset it, a mistyped password would lock the shop out."""

    repeated = forms.CharField(
        label="Password again", strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    class Meta(UserForm.Meta):
        fields = ["name", "username", "new_password"]
        labels = {"name": "Your name"}

    def clean_repeated(self) -> str:
        repeated: str = self.cleaned_data["repeated"]
        if repeated != self.cleaned_data.get("new_password", repeated):
            raise forms.ValidationError("The two passwords differ.")
        return repeated
