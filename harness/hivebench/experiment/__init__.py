"""Describe: from a YAML file to a validated experiment and its ordered trials."""
