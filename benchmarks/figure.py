from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    measured: str
    basis: str
    target: str
