"""Which tools a shop owns, and where it keeps them."""

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from portal.shop.models import OwnedTool, Shop
from procedures.models import Tool


def tools_at(shop: Shop | None) -> QuerySet[Tool]:
    """The catalogue, each with `is_owned`, `place` and `use_count`."""
    owned = OwnedTool.objects.filter(shop=shop, tool=OuterRef("pk"))
    tools = Tool.objects.annotate(is_owned=Exists(owned), place=Subquery(owned.values("place")))
    return tools.annotate(use_count=Count("uses", distinct=True)).order_by("key")


def record_ownership(shop: Shop, tool: Tool, *, is_owned: bool, place: str) -> None:
    if is_owned:
        OwnedTool.objects.update_or_create(shop=shop, tool=tool, defaults={"place": place})
    else:
        OwnedTool.objects.filter(shop=shop, tool=tool).delete()
