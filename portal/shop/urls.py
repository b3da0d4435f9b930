from django.urls import path

from portal.shop.views import orders, shops, tools

urlpatterns = [
    path("", orders.orders, name="home"),
    path("orders/new/", orders.new_order, name="new-order"),
    path("orders/put-down/", orders.put_down, name="put-down"),
    path("cars/<int:car_id>/orders/new/", orders.new_order, name="new-order-for-car"),
    path("cars/<int:car_id>/edit/", orders.edit_car, name="edit-car"),
    path("setup/<str:token>/", shops.setup, name="setup"),
    path("shops/", shops.shops, name="shops"),
    path("shops/new/", shops.shop, name="new-shop"),
    path("shops/<int:shop_id>/", shops.shop, name="shop"),
    path("tools/", tools.tools, name="tools"),
    path("new-tool/", tools.edit_tool, name="new-tool"),
    path("tools/<str:key>/", tools.tool, name="tool"),
    path("tools/<str:key>/edit/", tools.edit_tool, name="edit-tool"),
]
