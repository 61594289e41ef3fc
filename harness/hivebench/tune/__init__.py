"""Improve: search for faster settings, and then measure the gain afresh."""
