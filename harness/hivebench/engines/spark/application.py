"""Which YARN application a statement of Hive on Spark ran in."""

import re

from hivebench.engines.history import HistorySource


class FollowsApplication(HistorySource):
    """Hive names none for a job that ends between two of its polls. That ran in the last one that was named."""

    _last_application: str | None = None

    def note_log(self, log: str) -> None:
        self._last_application = self.application_of(log)

    def application_of(self, log: str) -> str | None:
        # Not `applications_in`, which has those of a statement's MapReduce jobs too.
        named = re.search(r"application_\d+_\d+", log)
        return named[0] if named else self._last_application
