"""Fixed machines, and learners that choose among machines."""

from baseline_learners.strategies.attractions import StrategyGammaBeliefs, StrategySelfTuningEWA
from baseline_learners.strategies.beliefs import fitness
from baseline_learners.strategies.fixed import FixedMachine
from baseline_learners.strategies.isaw import StrategyISAW
from baseline_learners.strategies.learner import StrategyLearner
from baseline_learners.strategies.machines.diagrams import draw_machines
from baseline_learners.strategies.machines.long_run import long_run_payoffs
from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import MACHINES, make_machine, name_of
from baseline_learners.strategies.machines.sets import all_machines, cutoff_machine, cutoff_machines

__all__ = [
    "MACHINES",
    "FixedMachine",
    "Machine",
    "StrategyGammaBeliefs",
    "StrategyISAW",
    "StrategyLearner",
    "StrategySelfTuningEWA",
    "all_machines",
    "cutoff_machine",
    "cutoff_machines",
    "draw_machines",
    "fitness",
    "long_run_payoffs",
    "make_machine",
    "name_of",
]
