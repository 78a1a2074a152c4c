# The public names. Type checkers read this file, and so does __init__.py.

from tablegen.basics.errors import InputError as InputError
from tablegen.comparison.results.compare import compare as compare
from tablegen.comparison.results.compare import compare_paired as compare_paired
from tablegen.comparison.results.comparison import Comparison as Comparison
from tablegen.one_rate.results.binomial_table import BinomialTable as BinomialTable
from tablegen.one_rate.results.binomial_table import binomial_table as binomial_table
from tablegen.one_rate.results.efficiency import Efficiency as Efficiency
from tablegen.one_rate.results.efficiency import efficiency as efficiency
from tablegen.one_rate.results.efficiency_table import EfficiencyTable as EfficiencyTable
from tablegen.one_rate.results.efficiency_table import efficiency_table as efficiency_table
from tablegen.one_rate.results.rate import Rate as Rate
from tablegen.one_rate.results.rate import rate as rate
from tablegen.paired.results.mcnemar_table import McNemarTable as McNemarTable
from tablegen.paired.results.mcnemar_table import mcnemar_table as mcnemar_table
from tablegen.planning.results.plan import Plan as Plan
from tablegen.planning.results.plan import plan as plan
from tablegen.planning.results.runs_table import RunsTable as RunsTable
from tablegen.planning.results.runs_table import runs_table as runs_table
from tablegen.publish.citations import cite as cite
from tablegen.reports.results.report import report as report
from tablegen.stopping.results.stopping_plan import StoppingPlan as StoppingPlan
from tablegen.stopping.results.stopping_table import StoppingTable as StoppingTable
from tablegen.stopping.results.stopping_table import stopping_table as stopping_table
from tablegen.stopping.results.stopping_verdict import StoppingVerdict as StoppingVerdict
from tablegen.tables.result import Result as Result
from tablegen.two_means.results.classical_tables import Chi2Table as Chi2Table
from tablegen.two_means.results.classical_tables import FTable as FTable
from tablegen.two_means.results.classical_tables import TTable as TTable
from tablegen.two_means.results.classical_tables import chi2_table as chi2_table
from tablegen.two_means.results.classical_tables import f_table as f_table
from tablegen.two_means.results.classical_tables import t_table as t_table
from tablegen.two_means.results.means import BestResult as BestResult
from tablegen.two_means.results.means import MeansResult as MeansResult
from tablegen.two_means.results.means import best as best
from tablegen.two_means.results.means import means as means
from tablegen.two_rates.peak import log_max_s as log_max_s
from tablegen.two_rates.peak import max_s as max_s
from tablegen.two_rates.results.critical_values import CriticalValues as CriticalValues
from tablegen.two_rates.results.critical_values import critical_values as critical_values
from tablegen.two_rates.results.rules_table import RulesTable as RulesTable
from tablegen.two_rates.results.rules_table import rules_table as rules_table
from tablegen.two_rates.results.values import Values as Values
from tablegen.two_rates.results.values import values as values

__version__: str
