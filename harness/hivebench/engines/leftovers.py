"""Removes what a script made, and nothing else, so that every execution starts alike."""

from hivebench.cluster.hive import Hive
from hivebench.experiment.script import Script


class Leftovers:
    """Make it before the script runs, in the script's database."""

    def __init__(self, hive: Hive, script: Script, in_own_database: bool) -> None:
        self._hive = hive
        # What the last statement to succeed has left in the session.
        self.undo: tuple[str, ...] = ()
        existing = {name for name, *_ in hive.rows("SHOW TABLES")} if script.made and not in_own_database else set()
        self._made = {name: kind for name, kind in reversed(script.made.items()) if name not in existing}
        if in_own_database:
            # A killed run may have left them on a cluster that stays up.
            self.remove()

    def remove(self) -> None:
        for sql in [*self.undo, *(f"DROP {kind} IF EXISTS `{name}`" for name, kind in self._made.items())]:
            self._hive.rows(sql)
