from django.http import HttpRequest
from ninja.security import HttpBearer

from portal.accounts.models import User
from portal.accounts.tokens import holder_of


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := holder_of(token):
            request.user = user
        return user
