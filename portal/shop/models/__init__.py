from portal.shop.models.cars import Car, Customer
from portal.shop.models.imports import HistoryImport
from portal.shop.models.orders import Change, Recount, Status, WorkOrder
from portal.shop.models.shops import DistanceUnit, OwnedTool, Shop
from portal.shop.models.work import Authorisation, Clocking, FollowUp, Line

__all__ = [
    "Authorisation",
    "Car",
    "Change",
    "Clocking",
    "Customer",
    "DistanceUnit",
    "FollowUp",
    "HistoryImport",
    "Line",
    "OwnedTool",
    "Recount",
    "Shop",
    "Status",
    "WorkOrder",
]
