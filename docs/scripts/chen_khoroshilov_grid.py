"""Time the paper's full modified-EWA grid, 11 x 11 x 20 points of 10,000 pairs for 150 rounds, on every core."""

import time
from dataclasses import replace

from evaluation.reproductions.chen_khoroshilov.procedure import calibrate
from evaluation.reproductions.chen_khoroshilov.settings import Settings
from evaluation.reproductions.chen_khoroshilov.study import Case, Treatment
from evaluation.reproductions.chen_khoroshilov.subjects import read_subjects, simulated_choices
from evaluation.scores.path import PathMSD

case = Case(Treatment("serial", "SYN_f"), "EWA", 1)
subjects = read_subjects(simulated_choices("EWA", [case.treatment], seed=0), ["serial"])
score = PathMSD.of(subjects.data[case.treatment])
calibrate(case, replace(score, groups=1), Settings())  # Compiles.
began = time.perf_counter()
found = calibrate(case, score, Settings())
print(f"{time.perf_counter() - began:.1f} s; {subjects.source} with {case.published_symbols()} gave {found}")
