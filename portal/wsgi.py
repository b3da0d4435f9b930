"""The WSGI application."""

import os

from django.core.wsgi import get_wsgi_application

from portal import environment

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
environment.prepare_data_folder()
application = get_wsgi_application()
