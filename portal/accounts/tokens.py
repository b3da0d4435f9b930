"""Bearer tokens for the API."""

import hashlib
import secrets

from django.db.models import QuerySet
from django.utils import timezone

from portal.accounts.models import ApiToken, User


def _digest(token: str) -> str:
    # The token is random and long, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(user: User, name: str) -> str:
    token = f"bb_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=_digest(token))
    return token


def revoke_tokens(tokens: QuerySet[ApiToken]) -> int:
    return tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


def holder_of(token: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(token), tokens__revoked_at=None, is_active=True).first()
