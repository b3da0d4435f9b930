"""Every change to the library is one named function here."""
