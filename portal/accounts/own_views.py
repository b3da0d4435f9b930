"""What each user sets for themselves: password, units and API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from portal.accounts.forms import OwnPasswordForm
from portal.accounts.log import log_action
from portal.accounts.models import ApiToken, Units, User
from portal.accounts.tokens import issue_token, revoke_tokens
from procedures.access import signed_in
from procedures.views.forms import form_page, posted, redirect_back


class TokenForm(forms.Form):
    name = forms.CharField(label="What will use it?", max_length=100)


@require_POST
def choose_units(request: HttpRequest) -> HttpResponse:
    if request.POST.get("units") in Units.values:
        User.objects.filter(pk=signed_in(request).pk).update(units=request.POST["units"])
    return redirect_back(request, "home")


def _visible_tokens(user: User) -> QuerySet[ApiToken]:
    return ApiToken.objects.all() if user.has_perm("site.manage") else user.tokens.all()


@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), TokenForm(posted(request))
    token = issue_token(user, form.cleaned_data["name"]) if form.is_valid() else None
    if token:
        log_action(request, "Made a token", user.name_and_username, f"Name: {form.cleaned_data['name']}")
    listed = _visible_tokens(user).filter(revoked_at=None).select_related("user")
    context = {"form": TokenForm() if token else form, "token": token, "tokens": listed}
    return render(request, "accounts/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(_visible_tokens(signed_in(request)), pk=token_id)
    if revoke_tokens(ApiToken.objects.filter(pk=token.pk)):
        log_action(request, "Revoked a token", token.user.name_and_username, f"Name: {token}")
    return redirect("tokens")


@require_http_methods(["GET", "HEAD", "POST"])
def password(request: HttpRequest) -> HttpResponse:
    form = OwnPasswordForm(request)
    if form.is_valid():
        user = form.save(commit=False)
        # The whole row would undo a deactivation or change of role made while the password was being hashed.
        user.save(update_fields=["password"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed.")
        return redirect("home")
    return form_page(request, form, "Change your password", back="home")
