from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from portal.accounts.access import site_admins_only
from portal.accounts.actions import save_user
from portal.accounts.forms import UserForm
from portal.accounts.models import Role, User
from portal.accounts.pins import unlock_pin
from procedures.access import signed_in
from procedures.refusals import Refused
from procedures.views.forms import form_page, posted


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        chosen = request.POST.get("demo_user")
        if user := next((user for user in _demo_users() if user.username == chosen), None):
            unlock_pin(user)
            login(request, user)
            return redirect(self.get_success_url())
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        unlock_pin(form.get_user())
        return super().form_valid(form)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, demo_users=_demo_users(), is_new=not User.objects.exists())


def _demo_users() -> list[User]:
    users = User.objects.filter(username__in=Role.values, is_active=True).order_by("pk")
    return list(users) if settings.DEMO else []


@require_safe
@site_admins_only
def people(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/people.html", {"people": User.objects.order_by("-is_active", "name")})


@require_http_methods(["GET", "HEAD", "POST"])
@site_admins_only
def person(request: HttpRequest, user_id: int | None = None) -> HttpResponse:
    user = User() if user_id is None else get_object_or_404(User, pk=user_id)
    heading = user.name or "Add a person"
    form = UserForm(posted(request), instance=user)
    if form.is_valid():
        try:
            save_user(user)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            if user.pk == request.user.pk:
                update_session_auth_hash(request, user)
            messages.success(request, f"{user} is saved.")
            return redirect("people" if user.pk != request.user.pk or user.role == Role.ADMIN else "home")
    return form_page(request, form, heading, back="people")


@require_http_methods(["GET", "HEAD", "POST"])
def password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(signed_in(request), posted(request))
    form.fields["new_password1"].help_text = "At least 8 characters."
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("home")
    return form_page(request, form, "Change your password", back="home")
