"""Figures as Markdown, ready for docs/performance.md."""


def print_table(head, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    print("", lines[0], "|---" * len(head) + "|", *lines[1:], sep="\n", flush=True)


def verdict(is_met):
    return "met" if is_met else "**missed**"
