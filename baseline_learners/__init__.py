"""Behavioural learning rules, each written once for simulation, replay and play."""

from baseline_learners.core.calibration import Batch, Calibration
from baseline_learners.core.choice.best_reply import BestReplyLearner
from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.choice.mixed import MixedLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.names import make_learner
from baseline_learners.core.parameters import (
    Range,
    array_parameter,
    error_parameter,
    noise_parameter,
    option,
    parameter,
    payoff_parameter,
    precision_parameter,
)
from baseline_learners.core.player import Player
from baseline_learners.core.scaling import scaled
from baseline_learners.networks.count_table import CountTable, MemoryOne
from baseline_learners.networks.generalist.learner import Generalist
from baseline_learners.networks.recurrent import RecurrentNetwork
from baseline_learners.populations.by_role import ByRole
from baseline_learners.populations.hierarchy import Hierarchy
from baseline_learners.populations.individual_differences import IndividualDifferences
from baseline_learners.populations.mixture import Mixture
from baseline_learners.populations.noise_levels import NoiseLevels
from baseline_learners.populations.varying import Varying
from baseline_learners.registry import LEARNERS
from baseline_learners.rl.language import from_language_model
from baseline_learners.rl.policy import from_policy
from baseline_learners.rules.bandits.exp3 import Exp3
from baseline_learners.rules.bandits.joint_q_learning import JointQLearning
from baseline_learners.rules.bandits.q_learning import QLearning
from baseline_learners.rules.bandits.state_q_learning import StateQLearning
from baseline_learners.rules.bandits.thompson import ThompsonSampling
from baseline_learners.rules.bandits.ucb import UCB
from baseline_learners.rules.forgone.ewa import EWA
from baseline_learners.rules.forgone.gamma_beliefs import GammaBeliefs
from baseline_learners.rules.forgone.isaw import ISAW
from baseline_learners.rules.forgone.self_tuning_ewa import SelfTuningEWA
from baseline_learners.rules.forgone.special_cases import (
    AveragedReinforcement,
    Cournot,
    CumulativeReinforcement,
    FictitiousPlay,
    WeightedFictitiousPlay,
)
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
from limited_info_envs.lanes.policy import Task

__all__ = [
    "EWA",
    "ISAW",
    "LEARNERS",
    "QRE",
    "UCB",
    "AveragedReinforcement",
    "Batch",
    "BestReplyLearner",
    "ByRole",
    "Calibration",
    "CountTable",
    "Cournot",
    "Cross",
    "CumulativeReinforcement",
    "Exp3",
    "FictitiousPlay",
    "GammaBeliefs",
    "Generalist",
    "Hierarchy",
    "HillClimbing",
    "Hints",
    "ImpulseBalance",
    "IndividualDifferences",
    "Inertia",
    "JointQLearning",
    "Learner",
    "LevelK",
    "LogitLearner",
    "MemoryOne",
    "MixedLearner",
    "Mixture",
    "ModifiedEWA",
    "Nash",
    "NoiseLevels",
    "PayoffAssessment",
    "Player",
    "QLearning",
    "Random",
    "Range",
    "RecurrentNetwork",
    "RegretMatching",
    "Reinforcement",
    "ResponsiveAutomaton",
    "RothErev",
    "SelfTuningEWA",
    "StateQLearning",
    "Task",
    "ThompsonSampling",
    "TrialAndError",
    "Varying",
    "WeightedFictitiousPlay",
    "WinContinueLoseReverse",
    "array_parameter",
    "error_parameter",
    "from_language_model",
    "from_policy",
    "make_learner",
    "noise_parameter",
    "option",
    "parameter",
    "payoff_parameter",
    "precision_parameter",
    "scaled",
]
