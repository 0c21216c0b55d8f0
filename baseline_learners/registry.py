"""Learners by their short names."""

from functools import partial

from baseline_learners import rl, strategies
from baseline_learners.core.names import COMBINATIONS, LEARNERS, PREFIXES
from baseline_learners.networks.count_table import CountTable, MemoryOne
from baseline_learners.networks.generalist.learner import Generalist
from baseline_learners.networks.recurrent import RecurrentNetwork
from baseline_learners.populations.by_role import ByRole
from baseline_learners.populations.hierarchy import Hierarchy
from baseline_learners.populations.individual_differences import IndividualDifferences
from baseline_learners.populations.mixture import Mixture
from baseline_learners.populations.noise_levels import NoiseLevels
from baseline_learners.populations.varying import Varying
from baseline_learners.rules.bandits.exp3 import Exp3
from baseline_learners.rules.bandits.joint_q_learning import JointQLearning
from baseline_learners.rules.bandits.q_learning import QLearning
from baseline_learners.rules.bandits.state_q_learning import StateQLearning
from baseline_learners.rules.bandits.thompson import ThompsonSampling
from baseline_learners.rules.bandits.ucb import UCB
from baseline_learners.rules.forgone import special_cases
from baseline_learners.rules.forgone.ewa import EWA
from baseline_learners.rules.forgone.gamma_beliefs import GammaBeliefs
from baseline_learners.rules.forgone.isaw import ISAW
from baseline_learners.rules.forgone.self_tuning_ewa import SelfTuningEWA
from baseline_learners.rules.heuristics.hill_climbing import HillClimbing
from baseline_learners.rules.heuristics.trial_and_error import TrialAndError
from baseline_learners.rules.heuristics.win_continue import WinContinueLoseReverse
from baseline_learners.rules.naive.inertia import Inertia
from baseline_learners.rules.naive.random_choice import Random
from baseline_learners.rules.payoff_only.modified_ewa import ModifiedEWA
from baseline_learners.rules.payoff_only.payoff_assessment import PayoffAssessment
from baseline_learners.rules.payoff_only.reinforcement import Reinforcement
from baseline_learners.rules.propensity.cross import Cross
from baseline_learners.rules.propensity.regret_matching import RegretMatching
from baseline_learners.rules.propensity.responsive_automaton import ResponsiveAutomaton
from baseline_learners.rules.propensity.roth_erev import RothErev
from baseline_learners.rules.theory.impulse_balance import ImpulseBalance
from baseline_learners.rules.theory.level_k import LevelK
from baseline_learners.rules.theory.nash import Nash
from baseline_learners.rules.theory.qre import QRE

__all__ = ["LEARNERS"]

LEARNERS |= {
    "random": Random,
    "inertia": Inertia,
    "memory-one": MemoryOne,
    "count-table": CountTable,
    "recurrent-network": RecurrentNetwork,
    "generalist": Generalist,
    "reinforcement": Reinforcement,
    "modified-ewa": ModifiedEWA,
    "payoff-assessment": PayoffAssessment,
    "payoff-assessment-gumbel": partial(PayoffAssessment, shock="gumbel"),
    "payoff-assessment-exponential": partial(PayoffAssessment, shock="exponential"),
    "cross": Cross,
    "responsive-automaton": ResponsiveAutomaton,
    "roth-erev": RothErev,
    "regret-matching": RegretMatching,
    "win-continue-lose-reverse": WinContinueLoseReverse,
    "trial-and-error": TrialAndError,
    "q-learning": QLearning,
    "state-q-learning": StateQLearning,
    "joint-q-learning": JointQLearning,
    "ucb": UCB,
    "thompson-sampling": ThompsonSampling,
    "exp3": Exp3,
    "ewa": EWA,
    "fictitious-play": special_cases.FictitiousPlay,
    "weighted-fictitious-play": special_cases.WeightedFictitiousPlay,
    "cournot": special_cases.Cournot,
    "cumulative-reinforcement": special_cases.CumulativeReinforcement,
    "averaged-reinforcement": special_cases.AveragedReinforcement,
    "self-tuning-ewa": SelfTuningEWA,
    "gamma-beliefs": GammaBeliefs,
    "i-saw": ISAW,
    "hill-climbing": HillClimbing,
    "nash": Nash,
    "qre": QRE,
    "level-k": LevelK,
    "impulse-balance": ImpulseBalance,
    **{
        f"individual-{rule.name}": partial(IndividualDifferences, rule())
        for rule in (HillClimbing, Reinforcement, ModifiedEWA, PayoffAssessment)
    },
    "strategy-self-tuning-ewa": strategies.StrategySelfTuningEWA,
    "strategy-gamma-beliefs": strategies.StrategyGammaBeliefs,
    "strategy-i-saw": strategies.StrategyISAW,
    "fixed-machine": strategies.FixedMachine,
    **{agent.name: agent for agent in (rl.ScratchPPO, rl.ScratchA2C, rl.ScratchDQN)},
    **{
        agent.name: agent for agent in (rl.FrozenPPO, rl.FrozenA2C, rl.FrozenDQN, rl.FrozenRecurrentPPO, rl.MetaTrained)
    },
    "anchored-rl": rl.AnchoredPPO,
}
COMBINATIONS |= {
    "mixture": Mixture,
    "hierarchical": Hierarchy,
    "varying": Varying,
    "by-role": ByRole,
    "noise-levels": NoiseLevels,
}
PREFIXES |= {"hierarchical": Hierarchy, "individual": IndividualDifferences}
