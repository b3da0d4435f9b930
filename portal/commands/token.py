import sys
from argparse import Namespace

from portal.commands import CommandFailed, site


def run(arguments: Namespace) -> None:
    site.require_data()
    with site.opened():
        from portal.accounts.audit import log_command
        from portal.accounts.models import User
        from portal.accounts.tokens import DEFAULT_DAYS, describe_lifetime, issue_token, revoke_tokens

        user = User.objects.filter(username__iexact=arguments.username).first()
        if user is None:
            raise CommandFailed(f'There is no user "{arguments.username}".')
        if arguments.revoke:
            if count := revoke_tokens(user.tokens.all()):
                log_command("Revoked a token", user.name_and_username, f"All that were in use: {count}")
            print(f"Tokens revoked for {user.username}: {count}")
        elif not user.is_active:
            raise CommandFailed(f"{user.username} is deactivated, so a token would not work.")
        else:
            days = None if arguments.no_expiry else arguments.days or DEFAULT_DAYS
            token = issue_token(user, "Made on the command line", days)
            log_command("Made a token", user.name_and_username, describe_lifetime(days))
            print(token)
            if days:
                print(f"{describe_lifetime(days)}. --days or --no-expiry makes one that lasts longer.", file=sys.stderr)
