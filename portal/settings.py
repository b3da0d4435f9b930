"""Django's settings. Everything that varies comes from the environment; docs/running.md lists it."""

import os

import django_stubs_ext

from portal import database, environment

DEMO = environment.is_demo()
DEBUG = os.environ.get("BAYBOOK_DEBUG") == "1"
SECRET_KEY = environment.secret_key()
# Tablets reach a shop's server by whatever name or address its network gives it.
ALLOWED_HOSTS = os.environ.get("BAYBOOK_HOSTS", "*").replace(",", " ").split()

INSTALLED_APPS = [
    "whitenoise.runserver_nostatic",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.contrib.postgres",
    "django.forms",
    "django_htmx",
    "pgtrigger",
    "template_partials",
    "procedures",
    "portal.accounts",
    "portal.shop",
    "portal.bay",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.middleware.PageHeadersMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Before the CSRF check, which reads the body: a stranger's upload is turned away unread.
    "portal.accounts.middleware.SignInRequiredMiddleware",
    "portal.middleware.RefuseBadInputMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "portal.shop.middleware.ShopMiddleware",
]

ROOT_URLCONF = "portal.urls"
WSGI_APPLICATION = "portal.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.shop.context.shop_context",
            ],
            "builtins": ["template_partials.templatetags.partials", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]
FORM_RENDERER = "portal.forms.Renderer"

THREADS_A_WORKER = 8
_connection = database.connection_parameters()
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        **{name.upper(): _connection.pop(name, "") for name in ("host", "port", "user", "password")},
        "NAME": _connection.pop("dbname"),
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {**_connection, "pool": {"min_size": 1, "max_size": THREADS_A_WORKER + 2, "timeout": 5}},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator", "UserAttributeSimilarityValidator")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
# Cookies ignore ports, so the demo and a real shop on one machine need different names.
SESSION_COOKIE_NAME = "baybook_demo" if DEMO else "baybook"
CSRF_FAILURE_VIEW = "portal.views.stale_form"
# Browsers ignore this header on plain HTTP, and complain about it on every page.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None

LANGUAGE_CODE = "en-us"
USE_I18N = False
TIME_ZONE = "UTC"

MEDIA_ROOT = environment.data_folder() / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 200

STATIC_URL = "/static/"
STATICFILES_DIRS = [environment.ASSETS / "static"]
# `baybook serve` collects, names and compresses the files first. Anything else serves them from where they lie.
STATIC_ROOT = os.environ.get("BAYBOOK_STATIC_ROOT")
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = not STATIC_ROOT
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {
        "BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"
        if STATIC_ROOT
        else "django.contrib.staticfiles.storage.StaticFilesStorage"
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}

# Lets annotations such as ModelForm[Car] be written as the type checker wants them.
django_stubs_ext.monkeypatch()
