"""The former home of `holdout`'s names."""

from reportgen.evaluation.holdout import HOLDOUTS, TEST_SHARE, holdout_curves

__all__ = ["HOLDOUTS", "TEST_SHARE", "holdout_curves"]
