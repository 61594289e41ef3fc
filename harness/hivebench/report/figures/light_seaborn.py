"""seaborn without the parts of SciPy that it can do without. They take as long to load as two figures to draw."""

import sys

_unused = [name for name in ("scipy.stats", "scipy.cluster") if name not in sys.modules]
# To Python, a module that is None is not installed.
sys.modules.update(dict.fromkeys(_unused))  # type: ignore[arg-type]
try:
    import seaborn as sns
finally:
    for name in _unused:
        del sys.modules[name]

__all__ = ["sns"]
