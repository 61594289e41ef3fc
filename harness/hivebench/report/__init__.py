"""Explain: statistics, findings, figures and pages, from run folders alone."""
