from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    measured: str
    basis: str
    target: str = ""


def over_release(name: str, ours: float, theirs: float, target: str = "") -> Figure:
    return Figure(f"{name}, over the release", f"{ours / theirs:.2f}×", f"{ours:.3g} s and {theirs:.3g} s", target)


def growth(name: str, usual: float, tenfold: float) -> Figure:
    return Figure(f"{name}, and ten times that", f"{usual:.2f} s, {tenfold:.2f} s", f"{tenfold / usual:.1f}×")
