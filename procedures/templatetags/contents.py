"""A page's place in the contents."""

from django import template
from django.http import HttpRequest

from procedures.models import Procedure
from procedures.queries.contents import Trail, trail_to
from procedures.views.paging import number_in

register = template.Library()


@register.simple_tag
def trail_over(procedure: Procedure, request: HttpRequest) -> Trail:
    """`?in=` says which of the page's places the reader came by."""
    return trail_to(procedure.pk, number_in(request.GET, "in"))
