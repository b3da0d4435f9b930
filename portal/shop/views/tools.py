"""The tool catalogue."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from portal.shop.context import shop_in_use
from portal.shop.forms.shops import OwnershipForm
from portal.shop.models import OwnedTool
from portal.shop.tools import holding_of, record_ownership, tools_at
from procedures.access import editors_only, is_htmx, signed_in
from procedures.actions.delete import remove_tool
from procedures.actions.details import save_details
from procedures.forms.catalogue import ToolForm
from procedures.models import Tool, ToolUse, VehicleModel
from procedures.models.catalogue import tool_key
from procedures.views.forms import form_page, is_saved, posted
from procedures.views.managing import removing
from procedures.views.paging import page_of
from procedures.views.spreadsheets import csv_of, wants_csv


@require_safe
def tools(request: HttpRequest) -> HttpResponseBase:
    sought = request.GET.get("filter", "").strip()
    listed = tools_at(shop_in_use(request))
    if vehicle := VehicleModel.objects.filter(slug=request.GET.get("vehicle")).first():
        listed = listed.filter(pk__in=ToolUse.objects.filter(procedure__manual__vehicles=vehicle).values("tool"))
    for word in sought.split()[:8]:
        listed = listed.filter(
            Q(name__icontains=word) | Q(number__icontains=word) | Q(key__contains=tool_key(word, "") or word)
        )
    if wants_csv(request):
        return csv_of("tools", listed, number="number", name="name", uses="use_count", owned="is_owned", place="place")
    context = {"page": page_of(request, listed, 100), "sought": sought, "vehicle": vehicle}
    return render(request, "shop/tools.html#list" if is_htmx(request) else "shop/tools.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def tool(request: HttpRequest, key: str) -> HttpResponse:
    """Anyone may say where a tool is: whoever put it back knows best."""
    tool, shop = get_object_or_404(Tool, key=key), shop_in_use(request)
    form = OwnershipForm(posted(request), holding_of(shop, tool))
    if shop and is_saved(form, lambda: record_ownership(shop, tool, form.edit())):
        messages.success(request, "Saved.")
        return redirect(tool)
    uses = tool.uses.select_related("procedure__manual").prefetch_related("procedure__manual__vehicles")
    context = {
        "tool": tool,
        "shop": shop,
        "form": form,
        "elsewhere": OwnedTool.objects.filter(tool=tool).exclude(shop=shop).select_related("shop"),
        "page": page_of(request, uses.order_by("procedure__manual", "procedure__position")),
    }
    return render(request, "shop/tool.html", context, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def edit_tool(request: HttpRequest, key: str | None = None) -> HttpResponse:
    tool = Tool() if key is None else get_object_or_404(Tool, key=key)
    if tool.pk and "remove" in request.POST:
        return removing(request, lambda: remove_tool(tool, signed_in(request)), "tools")
    heading, back = (f"Edit {tool}", tool.get_absolute_url()) if tool.pk else ("Add a tool", "tools")
    form = ToolForm(posted(request), instance=tool)
    if is_saved(form, lambda: save_details(form, "a tool", signed_in(request))):
        return redirect(form.instance)
    return form_page(request, form, heading, back=back, can_remove=bool(tool.pk))
