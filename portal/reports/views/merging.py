from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods

from portal.accounts.access import order_writers_only
from portal.reports.merging import merge_orders
from portal.shop.forms.choosing import ChoiceForm
from portal.shop.models import WorkOrder
from portal.shop.views.saving import choosing_page
from procedures.access import signed_in
from procedures.views.forms import posted


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def merge(request: HttpRequest, order_id: int) -> HttpResponse:
    order = get_object_or_404(WorkOrder, pk=order_id)
    return choosing_page(
        request,
        ChoiceForm(posted(request), order.car.orders.filter(closed_at=None).exclude(pk=order.pk)),
        lambda duplicate: merge_orders(order, duplicate, signed_in(request)),
        heading=f"Merge a duplicate into {str(order).lower()}",
        lead="The other order's runs, scans, lines, time and comebacks move to this one, and it is voided. "
        "Its authorisation comes too, unless this order has its own.",
        button="Merge",
        back=order.get_absolute_url(),
    )
