"""Importing a history: the upload, then a preview that can be corrected, and taking it back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from portal.accounts.access import managers_only
from portal.history.columns import Field
from portal.history.forms import AnswersForm, TakeBackForm, UploadForm, columns_to_map
from portal.history.planning import Placed, Plan, plan_import
from portal.history.reading import read_history
from portal.history.records import History
from portal.history.saving import import_history, outcome
from portal.history.undo import undo_import
from portal.history.uploads import discard_stale_uploads, discard_upload, is_stale, keep_upload, read_upload
from portal.shop.context import shop_in_use
from portal.shop.models import HistoryImport
from portal.shop.money import show_money
from procedures.access import signed_in
from procedures.refusals import Refused
from procedures.views.forms import posted
from procedures.views.paging import page_of

SHOWN_ORDERS = 20
# In the session, each file's name by its token: a preview is only for whoever sent the file.
_UPLOADS = "history uploads"


@require_http_methods(["GET", "HEAD", "POST"])
@managers_only
def upload(request: HttpRequest) -> HttpResponse:
    discard_stale_uploads()
    form = UploadForm(posted(request), request.FILES if request.method == "POST" else None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        token = keep_upload(file)
        earlier = {one: name for one, name in request.session.get(_UPLOADS, {}).items() if not is_stale(one)}
        request.session[_UPLOADS] = earlier | {token: file.name}
        return redirect("preview-history", token)
    context = {"form": form, "page": page_of(request, HistoryImport.objects.select_related("user"))}
    return render(request, "history/upload.html", context, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
@managers_only
def preview(request: HttpRequest, token: str) -> HttpResponse:
    name = request.session.get(_UPLOADS, {}).get(token)
    data = read_upload(token) if name and not is_stale(token) else None
    if data is None:
        messages.info(request, "That file is no longer here: it was imported, discarded or left too long.")
        return redirect("import-history")
    if "discard" in request.POST:
        discard_upload(token)
        return redirect("import-history")

    form = AnswersForm(posted(request) or {"shop": getattr(shop_in_use(request), "pk", None)})
    is_answered = form.is_valid()
    history = read_history(data, form.choices())
    shop, unit = form.cleaned_data.get("shop"), form.cleaned_data.get("unit", "")
    is_ready, fingerprint = is_answered and history.is_sound, form.fingerprint(history)
    is_previewed = request.POST.get("previewed") == fingerprint
    if "import" in request.POST and shop and is_ready and is_previewed:
        plan = import_history(history, shop, unit, signed_in(request), name)
        discard_upload(token)
        said = {"name": name, "outcome": outcome(plan), "orders_url": plan.saved and _orders_url(plan.saved)}
        messages.success(request, render_to_string("history/imported.html", said))
        return redirect("import-history")

    named = [order for order in history.orders if order.car.identity(order.customer)]
    plan = plan_import(named, shop, unit) if shop else Plan()
    context = {
        "name": name,
        "form": form,
        "history": history,
        "plan": plan,
        "is_ready": is_ready,
        "is_held": "import" in request.POST and is_ready,
        "fingerprint": fingerprint,
        "shown": [(one, _total(one)) for one in plan.new[:SHOWN_ORDERS]],
        **_about_columns(history),
    }
    return render(request, "history/preview.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@managers_only
def past_import(request: HttpRequest, import_id: int) -> HttpResponse:
    done, form = get_object_or_404(HistoryImport, pk=import_id), TakeBackForm(posted(request))
    if not form.is_valid():
        context = {"done": done, "form": form, "orders_url": _orders_url(done)}
        return render(request, "history/past_import.html", context, status=400 if form.errors else 200)
    reason = form.cleaned_data["reason"]
    try:
        voided = f"Orders voided: {undo_import(done, signed_in(request), reason):,}."
    except Refused as refusal:
        messages.info(request, str(refusal))
    else:
        messages.success(request, f"{done} is taken back, and can be imported again. {voided}")
    return redirect("import-history")


def _total(placed: Placed) -> str:
    order, shop = placed.order, placed.shop
    if not order.is_total_known:
        return "Not recorded"
    return show_money(order.total, order.currency or shop.currency, shop.decimal_mark)


def _orders_url(done: HistoryImport) -> str:
    return reverse("orders", query={"figure": "imported", "since": str(done.since), "until": str(done.until)})


def _about_columns(history: History) -> dict[str, object]:
    return {
        "layouts": list(dict.fromkeys(table.layout for table in history.tables)),
        "sheets": [table.sheet for table in history.tables if table.sheet],
        "columns": list(columns_to_map(history)),
        "meanings": [(meaning.name, meaning.value) for meaning in Field],
    }
