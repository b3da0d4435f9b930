"""Judging what a technician measured against what the manual prints."""

from procedures.core.readings.judgement import Judgement
from procedures.core.readings.steps import judge, takes_reading
from procedures.core.readings.torque import judge_torque
from procedures.core.readings.typed import LONGEST_READING, BadReading

__all__ = ["LONGEST_READING", "BadReading", "Judgement", "judge", "judge_torque", "takes_reading"]
