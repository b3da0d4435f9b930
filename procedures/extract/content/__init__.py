"""Makers' text as the blocks of a procedure: prose, references, torques and tools."""
