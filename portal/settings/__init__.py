"""Django's settings. Everything that varies comes from the environment; docs/running.md lists it."""

from portal.settings.base import *
from portal.settings.security import *
from portal.settings.storage import *
