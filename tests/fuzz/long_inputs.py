"""Inputs that once took time by their square or worse, or outgrew a procedure. Each has its target and its text."""

from tests.fuzz.targets import FRONT_MATTER

STEP = FRONT_MATTER + "## Step 1\n"
TABLE = "<table><tr><th rowspan=99>{}</th><th></th></tr>" + "<tr><td></td></tr>" * 98 + "</table>"


def nested(depth):
    return TABLE.format(nested(depth - 1) if depth else "")


def numbered(template, count):
    return "".join(template.format(number) for number in range(1, count + 1))


def rules(header, rows):
    return f"{';'.join(['0'] * 15)}\n{header}\n|-|-|\n{rows}\n"


LONG_INPUTS = {
    "a label of negations": ("procedure", lambda: f"{STEP}- {'not ' * 30_000}, below 2 V: finish\n- No: finish"),
    "a question of findings": ("procedure", lambda: f"{STEP}Question: {'find ' * 30_000}\n- Yes: finish"),
    "a question put for each answer": (
        "procedure",
        lambda: f"{STEP}Question: {'is ' * 600}\n" + "- Yes: go to [[A]]\n" * 100,
    ),
    "many answers to a long question": (
        "procedure",
        lambda: f"{STEP}Question: {'a ' * 50_000}\n" + '- Yes: finish "Fixed"\n' * 5_000,
    ),
    "many steps under a long title": (
        "procedure",
        lambda: f"{FRONT_MATTER}# {'a ' * 50_000}\n" + numbered("## Step {}\n", 300),
    ),
    "torques in words and in lines": (
        "procedure",
        lambda: f"{STEP}{'1 Nm, ' * 1_500}\nTorque: Bolt, {'2 Nm, then ' * 1_500}2 Nm",
    ),
    "ranges of codes": ("procedure", lambda: f"---\ntitle: A\ncodes: {'P0A00-P0AFF, ' * 30_000}\n---"),
    "any other beside many limits": (
        "operating_rules",
        lambda: rules(
            numbered("| If a{} ", 15) + "| Then b |",
            ("| Any other " * 15 + "| c |\n") * 50 + ("| Above 1 V " * 15 + "| c |\n") * 50,
        ),
    ),
    "cells of many joints": (
        "operating_rules",
        lambda: rules("| If a | Then b |", f"| {'1 V or ' * 42}1 V | c |\n" * 100),
    ),
    "a column with a long name": (
        "operating_rules",
        lambda: rules(f"| If {'a ' * 100_000}| Then b |", "| On | c |\n" * 100),
    ),
    "a heading that is nearly codes": ("text_manual", lambda: f"Fans\n{'C' * 159}X\nOil the hinge."),
    "carriage returns": ("text_manual", lambda: "Fans" + "\r" * 150_000 + "Oil the hinge."),
    "accents out of order": ("text_manual", lambda: "a" + "\u0301\u0323" * 50_000),
    "breaks in an unclosed bold line": ("text_manual", lambda: "**" + (" " * 50 + "<br>" + "a") * 4_000),
    "an unclosed variant": (
        "text_manual",
        lambda: "Fan\nSTEP 1. Look.\nQ. Is it on?\nYES: <" + "A" * 3_000 + ("\n(" + "A" * 3_000) * 15 + "\nNO: Fix it.",
    ),
    "a chart of wide ranges": (
        "text_manual",
        lambda: "Fan\nDTC Descriptor\n" + f"P0A00-P0AFF, P1A00-P1AFF Fan {'relay ' * 100}open.\n" * 20,
    ),
    "tables in cells that span rows": ("html_manual", lambda: "<p>Fans</p>" + nested(4)),
    "pictures in a cell that spans rows": (
        "html_manual",
        lambda: f"<table><tr><th rowspan=4000>{'<img>' * 3_000}<th>A" + "<tr><td>" * 4_000,
    ),
    "nesting hidden by stray end tags": ("html_manual", lambda: "<div></span>" * 60_000 + "a"),
    "many torques with a long name": (
        "text_manual",
        lambda: f"Fan\n| Part | Torque |\n| {'Bolt ' * 700} | {'1 Nm ' * 300} |",
    ),
}
