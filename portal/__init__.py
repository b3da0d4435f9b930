"""The site: settings, command line, private database, accounts, shop and bay."""
