"""Tables derived from the live revisions, with one builder each."""
