from django.contrib.auth.views import LogoutView
from django.urls import path

from portal.accounts import log_views, own_views, people_views, pin_views, sign_in_views

urlpatterns = [
    path("sign-in/", sign_in_views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/password/", own_views.password, name="password"),
    path("switch/", pin_views.switch, name="switch"),
    path("account/pin/", pin_views.choose_pin, name="pin"),
    path("account/units/", own_views.choose_units, name="units"),
    path("account/tokens/", own_views.tokens, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", own_views.revoke, name="revoke-token"),
    path("people/", people_views.people, name="people"),
    path("people/new/", people_views.person, name="new-person"),
    path("people/<int:user_id>/", people_views.person, name="person"),
    path("people/<int:user_id>/unlock/", people_views.unlock, name="unlock-person"),
    path("admin-log/", log_views.admin_log, name="admin-log"),
]
