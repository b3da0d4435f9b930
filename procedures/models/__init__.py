from procedures.models.imports import Candidate, Import
from procedures.models.library import Figure, Manual, VehicleModel
from procedures.models.revisions import Procedure, Revision, SignOff

__all__ = ["Candidate", "Figure", "Import", "Manual", "Procedure", "Revision", "SignOff", "VehicleModel"]
