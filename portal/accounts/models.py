from typing import ClassVar

import pgtrigger
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class Role(models.TextChoices):
    TECHNICIAN = "technician"
    MANAGER = "manager"
    ADMIN = "admin"


class Units(models.TextChoices):
    METRIC = "metric"
    US = "us", "US"


# Anyone who is signed in may read the library, orders and histories.
PERMISSIONS: dict[str, set[str]] = {
    Role.TECHNICIAN: {"orders.write", "runs.write"},
    Role.MANAGER: {"orders.write", "orders.manage"},
    Role.ADMIN: {"orders.write", "orders.manage", "runs.write", "library.edit", "site.manage"},
}


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # A tablet's keyboard capitalises the first letter.
        return self.get(username__iexact=username)

    def create_user(self, username: str, password: str | None = None, *, role: str, name: str = "") -> "User":
        user = self.model(username=self.model.normalize_username(username), name=name or username, role=role)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        user = self.create_user(username, password, role=Role.ADMIN)
        LogEntry.objects.create(
            who=LogEntry.COMMAND_LINE, action="Added a person", subject=user.name_and_username, details="Role: admin"
        )
        return user


class User(AbstractBaseUser):
    """Never deleted, only deactivated: answers and revisions keep their author."""

    name = models.CharField(max_length=100, help_text="Shown beside everything this person records.")
    username = models.CharField(max_length=100, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=12, choices=Role, default=Role.TECHNICIAN)
    is_active = models.BooleanField("Can sign in", default=True)
    units = models.CharField(max_length=6, choices=Units, default=Units.METRIC, editable=False)
    # Hashed, like the password.
    pin = models.CharField(max_length=128, blank=True, editable=False)
    wrong_pins = models.PositiveSmallIntegerField(default=0, editable=False)
    times_deactivated = models.PositiveIntegerField(default=0, db_default=0, editable=False)

    # Where the present request came from, for the admin log.
    address = ""

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="username_in_any_case", violation_error_message="That username is taken."
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name_and_username(self) -> str:
        return f"{self.name} ({self.username})"

    def get_session_auth_hash(self) -> str:
        # Letting someone back in must not wake the sessions that they had before.
        return f"{super().get_session_auth_hash()}{self.times_deactivated or ''}"

    def log_action(self, action: str, subject: object, *details: object) -> None:
        """Call it in the action's own transaction, so that the change and its entry are saved together."""
        said = "; ".join(map(str, filter(None, details)))
        LogEntry.write(action, subject, said, user=self, who=self.username, address=self.address)

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and perm in PERMISSIONS[self.role]

    def has_perms(self, perms: list[str], obj: object = None) -> bool:
        return all(map(self.has_perm, perms))

    def has_module_perms(self, area: str) -> bool:
        return any(perm.startswith(f"{area}.") for perm in PERMISSIONS[self.role])


class ApiToken(models.Model):
    """Only a digest is kept. The token itself is shown once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    # From the form that made it, so that a reload does not make another.
    key = models.UUIDField(null=True, unique=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class PasswordTry(models.Model):
    """A recent try that was wrong, or is still being checked. `account` is a digest of the username."""

    account = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=50, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"A try from {self.address}"


class LogEntry(models.Model):
    """One line of the admin log. Names are copied in, so that it still reads true after a renaming or removal."""

    # With their spaces, these can be nobody's username.
    COMMAND_LINE = "Command line"
    ITSELF = "Baybook itself"
    LONGEST_TEXT = 1_000

    at = models.DateTimeField(auto_now_add=True, db_index=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    who = models.CharField(max_length=100)
    address = models.CharField(max_length=50, blank=True)
    action = models.CharField(max_length=100)
    subject = models.TextField(blank=True)
    details = models.TextField(blank=True)
    link = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]
        triggers = [pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete)]

    def __str__(self) -> str:
        return f"{self.action}: {self.subject}"

    @classmethod
    def write(cls, action: str, subject: object, details: str, **author: object) -> None:
        name = subject.name_and_username if isinstance(subject, User) else str(subject)
        name, details = (text.replace("\0", "")[: cls.LONGEST_TEXT] for text in (name, details))
        link = getattr(subject, "get_absolute_url", str)()
        cls.objects.create(action=action, subject=name, details=details, link=link, **author)
