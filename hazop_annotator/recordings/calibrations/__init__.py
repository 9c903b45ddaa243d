"""Calibrations of a stereo rig, in the formats of the usual tools."""
