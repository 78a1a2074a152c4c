"""Exact significance tables for success rates."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tablegen.api.classical import chi2_table as chi2_table
    from tablegen.api.classical import f_table as f_table
    from tablegen.api.classical import t_table as t_table
    from tablegen.api.compare import compare as compare
    from tablegen.api.critical_values import critical_values as critical_values
    from tablegen.api.efficiency import efficiency as efficiency
    from tablegen.api.efficiency_rate import rate as rate
    from tablegen.api.efficiency_table import efficiency_table as efficiency_table
    from tablegen.api.max_s import log_max_s as log_max_s
    from tablegen.api.max_s import max_s as max_s
    from tablegen.api.means import best as best
    from tablegen.api.means import means as means
    from tablegen.api.paired import compare_paired as compare_paired
    from tablegen.api.paired import mcnemar_table as mcnemar_table
    from tablegen.api.plan import plan as plan
    from tablegen.api.report import report as report
    from tablegen.api.rules_table import rules_table as rules_table
    from tablegen.api.runs_table import runs_table as runs_table
    from tablegen.api.values import values as values
    from tablegen.basics.errors import InputError as InputError

# Loaded on first use: numba, scipy and pandas each take a good part of a second to import.
_HOMES = {
    "InputError": "basics.errors",
    "critical_values": "api.critical_values",
    "values": "api.values",
    "max_s": "api.max_s",
    "log_max_s": "api.max_s",
    "compare": "api.compare",
    "compare_paired": "api.paired",
    "mcnemar_table": "api.paired",
    "plan": "api.plan",
    "runs_table": "api.runs_table",
    "rules_table": "api.rules_table",
    "report": "api.report",
    "efficiency": "api.efficiency",
    "efficiency_table": "api.efficiency_table",
    "rate": "api.efficiency_rate",
    "t_table": "api.classical",
    "chi2_table": "api.classical",
    "f_table": "api.classical",
    "means": "api.means",
    "best": "api.means",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tablegen' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"tablegen.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
