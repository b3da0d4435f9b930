"""The first start, and the shops' settings."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_http_methods, require_safe

from portal.accounts.access import site_admins_only
from portal.accounts.forms import FirstAdminForm
from portal.shop.first_start import set_up_site, setup_token
from portal.shop.forms.shops import FirstShopForm, ShopForm
from portal.shop.models import Shop
from procedures.access import signed_in
from procedures.actions.details import save_details
from procedures.refusals import Refused
from procedures.views.downloads import logged_download
from procedures.views.forms import form_page, is_saved, posted
from procedures.views.spreadsheets import csv_of, wants_csv


@require_http_methods(["GET", "HEAD", "POST"])
@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = setup_token()
    if expected is None:
        return redirect("sign-in")
    if not constant_time_compare(token, expected):
        raise Http404
    shop_form, admin_form = FirstShopForm(posted(request), prefix="shop"), FirstAdminForm(posted(request))
    if all([shop_form.is_valid(), admin_form.is_valid()]):
        try:
            set_up_site(shop_form.instance, admin_form.instance)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect("sign-in")
        login(request, admin_form.instance)
        messages.success(request, "Your shop is ready. Start by importing a manual, then add your people.")
        return redirect("imports")
    context = {"shop_form": shop_form, "admin_form": admin_form}
    return render(request, "shop/setup.html", context, status=400 if shop_form.is_bound else 200)


@require_safe
@site_admins_only
def shops(request: HttpRequest) -> HttpResponseBase:
    if wants_csv(request):
        return logged_download(
            request, "shops.csv", csv_of("shops", Shop.objects.all(), **{name: name for name in ShopForm.Meta.fields})
        )
    return render(request, "shop/shops.html", {"shops": Shop.objects.all()})


@require_http_methods(["GET", "HEAD", "POST"])
@site_admins_only
def shop(request: HttpRequest, shop_id: int | None = None) -> HttpResponse:
    shop = Shop() if shop_id is None else get_object_or_404(Shop, pk=shop_id)
    heading = shop.name or "Add a shop"
    form = ShopForm(posted(request), instance=shop)
    if is_saved(form, lambda: save_details(form, "a shop", signed_in(request))):
        messages.success(request, f"{form.instance} is saved.")
        return redirect("shops")
    return form_page(request, form, heading, back="shops")
