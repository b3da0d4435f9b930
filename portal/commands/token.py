from argparse import Namespace

from portal.commands import CommandFailed, site


def run(arguments: Namespace) -> None:
    with site.opened():
        from portal.accounts.models import User
        from portal.accounts.tokens import issue_token, revoke_tokens

        user = User.objects.filter(username__iexact=arguments.username).first()
        if user is None:
            raise CommandFailed(f'There is no user "{arguments.username}".')
        if arguments.revoke:
            print(f"Tokens revoked for {user.username}: {revoke_tokens(user.tokens.all())}")
        elif not user.is_active:
            raise CommandFailed(f"{user.username} is deactivated, so a token would not work.")
        else:
            print(issue_token(user, "Made on the command line"))
