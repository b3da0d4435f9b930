from django import template

from portal.backups.policy import read_policy
from portal.backups.schedule import standing

register = template.Library()

_TROUBLES = {
    "failed": "The last scheduled backup failed.",
    "overdue": "The scheduled backup is overdue.",
    "incomplete": "The last scheduled backup lacks uploads that the server has lost.",
}


@register.simple_tag
def backup_trouble() -> str:
    """From the database alone: a backup disk that hangs must not hang the board."""
    policy = read_policy()
    return _TROUBLES.get(standing(policy), "") if policy.hours else ""
