"""The instructor's decisions: the late policy and the adjustments file.

They are applied to computed scores when reports are made, and never change a record's score.
"""
