"""Failures that end a command with a message and an exit status, not a traceback."""


class HivebenchError(Exception):
    exit_status: int


class InputError(HivebenchError):
    exit_status = 2


class ClusterError(HivebenchError):
    exit_status = 3
