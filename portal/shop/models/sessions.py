from typing import Any

from django.conf import settings
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models

from portal.shop.models.orders import WorkOrder
from portal.shop.models.shops import Shop

_COPIED: dict[str, Any] = {"related_name": "+", "db_constraint": False, "db_index": False}


class Session(AbstractBaseSession):
    """Django's, with the ids from its data as columns, so that one query can join them."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.DO_NOTHING, null=True, **_COPIED)
    shop = models.ForeignKey(Shop, models.DO_NOTHING, null=True, **_COPIED)
    order = models.ForeignKey(WorkOrder, models.DO_NOTHING, null=True, **_COPIED)
