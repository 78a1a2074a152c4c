"""Exact significance tables for success rates."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tablegen.basics.errors import InputError as InputError
    from tablegen.comparison.results.compare import compare as compare
    from tablegen.comparison.results.paired import compare_paired as compare_paired
    from tablegen.comparison.results.paired import mcnemar_table as mcnemar_table
    from tablegen.one_rate.efficiency import efficiency as efficiency
    from tablegen.one_rate.results.interval_table import efficiency_table as efficiency_table
    from tablegen.one_rate.results.rate import rate as rate
    from tablegen.planning.results.plan import plan as plan
    from tablegen.planning.results.runs_table import runs_table as runs_table
    from tablegen.reports.results.report import report as report
    from tablegen.two_means.results.classical_tables import chi2_table as chi2_table
    from tablegen.two_means.results.classical_tables import f_table as f_table
    from tablegen.two_means.results.classical_tables import t_table as t_table
    from tablegen.two_means.results.means import best as best
    from tablegen.two_means.results.means import means as means
    from tablegen.two_rates.peak import log_max_s as log_max_s
    from tablegen.two_rates.peak import max_s as max_s
    from tablegen.two_rates.results.critical_values import critical_values as critical_values
    from tablegen.two_rates.results.rules_table import rules_table as rules_table
    from tablegen.two_rates.results.values import values as values

# Loaded on first use: numba, scipy and pandas each take a good part of a second to import.
_HOMES = {
    "InputError": "basics.errors",
    "critical_values": "two_rates.results.critical_values",
    "values": "two_rates.results.values",
    "max_s": "two_rates.peak",
    "log_max_s": "two_rates.peak",
    "compare": "comparison.results.compare",
    "compare_paired": "comparison.results.paired",
    "mcnemar_table": "comparison.results.paired",
    "plan": "planning.results.plan",
    "runs_table": "planning.results.runs_table",
    "rules_table": "two_rates.results.rules_table",
    "report": "reports.results.report",
    "efficiency": "one_rate.efficiency",
    "efficiency_table": "one_rate.results.interval_table",
    "rate": "one_rate.results.rate",
    "t_table": "two_means.results.classical_tables",
    "chi2_table": "two_means.results.classical_tables",
    "f_table": "two_means.results.classical_tables",
    "means": "two_means.results.means",
    "best": "two_means.results.means",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tablegen' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"tablegen.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
