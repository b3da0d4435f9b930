"""Every order, across shops."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.dateformat import format as date_format
from django.views.decorators.http import require_safe

from portal.reports.forms import OrderFilterForm
from portal.reports.models import Fix
from portal.reports.order_filter import filter_orders
from portal.reports.rollups import catch_up_for_page
from portal.shop.export import export_orders
from portal.shop.models import WorkOrder
from procedures.views.paging import page_of
from procedures.views.spreadsheets import wants_csv


@require_safe
def orders(request: HttpRequest) -> HttpResponseBase:
    is_counted = catch_up_for_page()
    form = OrderFilterForm(request.GET)
    found = filter_orders(form.cleaned_data) if form.is_valid() else WorkOrder.objects.none()
    if wants_csv(request) and form.is_valid():
        return export_orders(found)
    # The ids first, so that a far page joins nothing to the rows that it passes over.
    page = page_of(request, found.values_list("pk", flat=True))
    listed = WorkOrder.objects.filter(pk__in=list(page)).select_related(
        "car__vehicle", "customer", "shop", "technician"
    )
    context = {
        "form": form,
        "page": page,
        "orders": listed,
        "is_counted": is_counted,
        "narrowed_to": _narrowed_to(form),
    }
    return render(request, "reports/orders.html", context, status=400 if form.errors else 200)


def _narrowed_to(form: OrderFilterForm) -> list[str]:
    """Each filter in words, since the fields are folded away and some have none."""
    wanted = {name: value for name, value in form.cleaned_data.items() if value}
    said = [str(wanted[name]) for name in ("shop", "vehicle", "code") if name in wanted]
    said += [
        f"{form[name].label} {date_format(wanted[name], 'M j, Y')}" for name in ("since", "until") if name in wanted
    ]
    said += [form.label_of(name) for name in ("status", "technician", "figure", "took") if name in wanted]
    if "fixed" in wanted:
        fixes = Fix.objects.filter(
            vehicle=wanted.get("vehicle"), subject=wanted["fixed"], repair_key=wanted.get("repair")
        )
        said += [f"{fix.subject_name}, fixed by: {fix.repair}" for fix in fixes[:1]] or [
            "A fix that is no longer listed"
        ]
    return said
