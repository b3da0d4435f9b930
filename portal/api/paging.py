from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase


class Paging(PaginationBase):
    class Input(Schema):
        limit: int = Field(50, ge=1, le=200)
        offset: int = Field(0, ge=0, le=10**9)

    class Output(Schema):
        results: list[Any]
        count: int
        next: str | None

    items_attribute = "results"

    def paginate_queryset(self, queryset: Any, pagination: Any, request: HttpRequest, **params: Any) -> Any:
        count, end = self._items_count(queryset), pagination.offset + pagination.limit
        query = request.GET.copy()
        query["offset"] = str(end)
        following = f"{request.path}?{query.urlencode()}" if end < count else None
        return {"results": queryset[pagination.offset : end], "count": count, "next": following}
