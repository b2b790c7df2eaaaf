"""Thresholds, one report against another, the verdict and its remediation."""
