from django.contrib.auth.views import LogoutView
from django.urls import path

from portal.accounts import views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/password/", views.password, name="password"),
    path("people/", views.people, name="people"),
    path("people/new/", views.person, name="new-person"),
    path("people/<int:user_id>/", views.person, name="person"),
]
