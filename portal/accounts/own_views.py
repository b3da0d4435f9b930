"""What each user sets for themselves: password, units and API tokens."""

from uuid import UUID, uuid5

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from portal.accounts.actions import change_own_password, make_own_token, revoke_token
from portal.accounts.forms import OwnPasswordForm, TokenForm
from portal.accounts.models import ApiToken, Units, User
from procedures.access import signed_in
from procedures.refusals import Refused
from procedures.views.forms import form_page, posted, redirect_back


@require_POST
def choose_units(request: HttpRequest) -> HttpResponse:
    if request.POST.get("units") in Units.values:
        User.objects.filter(pk=signed_in(request).pk).update(units=request.POST["units"])
    return redirect_back(request, "home")


def _visible_tokens(user: User) -> QuerySet[ApiToken]:
    return ApiToken.objects.all() if user.has_perm("site.manage") else user.tokens.all()


@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), TokenForm(request, posted(request))
    token = None
    if form.is_valid():
        token = _make_token(request, **{name: form.cleaned_data[name] for name in ("name", "days", "key")})
        form = TokenForm(request, None)
    listed = _visible_tokens(user).filter(revoked_at=None).select_related("user")
    context = {"form": form, "token": token, "tokens": listed}
    return render(request, "accounts/tokens.html", context, status=400 if form.errors else 200)


def _make_token(request: HttpRequest, name: str, days: int | None, key: UUID) -> str | None:
    user = signed_in(request)
    try:
        return make_own_token(user, name, days, uuid5(key, f"{user.pk} {days} {name}"))
    except Refused as refusal:
        messages.warning(request, str(refusal))
        return None


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(_visible_tokens(signed_in(request)), pk=token_id)
    revoke_token(token, signed_in(request))
    return redirect("tokens")


@require_http_methods(["GET", "HEAD", "POST"])
def password(request: HttpRequest) -> HttpResponse:
    form = OwnPasswordForm(request)
    if form.is_valid():
        user = form.save(commit=False)
        revoked = change_own_password(user, keeps_tokens=form.cleaned_data.get("keeps_tokens", False))
        update_session_auth_hash(request, user)
        messages.success(request, f"Your password is changed{', and your API tokens are revoked' if revoked else ''}.")
        return redirect("home")
    return form_page(request, form, "Change your password", back="home")
