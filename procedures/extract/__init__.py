"""Turn makers' manuals into procedures. No Django."""
