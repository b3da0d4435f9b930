"""The database engine. Django wants it in a package, as `base`."""
