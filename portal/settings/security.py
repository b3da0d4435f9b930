"""Signing in, cookies and HTTPS."""

import os

from portal import environment

SECRET_KEY = environment.secret_key()
# Tablets reach a shop's server by whatever name or address its network gives it.
ALLOWED_HOSTS = os.environ.get("BAYBOOK_HOSTS", "*").replace(",", " ").split()

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator", "UserAttributeSimilarityValidator")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
# Cookies ignore ports, so the demo and a real shop on one machine need different names.
SESSION_COOKIE_NAME = "baybook_demo" if environment.is_demo() else "baybook"
CSRF_FAILURE_VIEW = "portal.views.stale_form"
# Browsers ignore this header on plain HTTP, and complain about it on every page.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
