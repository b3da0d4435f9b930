"""Small manuals about an imaginary car."""

import base64

from tests.procedures.extract.making import png

HORN = """\
Horn Silent
| Step | Action | Yes | No |
|---|---|---|---|
| 1 | Press the pad. Does the relay click? | Go to Step 3 | Go to Step 2 |
| 2 | Look at the fuse. Is it blown? | Go to Step 3 | - |
| 3 | Press the pad again. Did you correct the condition? | System OK | Go to Step 1 |
"""
NEWER_HORN = HORN.replace("the fuse", "fuse 12")
WIPER = HORN.replace("Horn Silent", "Wiper Stalls").replace("the pad", "the stalk")


def illustrated(words="The horn sits behind the grille."):
    picture = f"<img alt='Horn' src='data:image/png;base64,{base64.b64encode(png()).decode()}'>"
    return f"<!DOCTYPE html><html><body><h1>Horn Location</h1><p>{words}</p>{picture}</body></html>"
