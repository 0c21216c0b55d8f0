"""Time and peak memory to read a million simulated decisions from CSV and give them step scores."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import evaluation
import limited_info_envs as lie

ENV = lie.serial_cost(rounds=100, payoff_noise=1)  # Noise makes every payoff distinct, the reader's worst case.


def measured(sessions):
    """The file is read in a new process, whose time and memory leave out the simulation."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "choices.csv")
        evaluation.simulate_choices(ENV, "reinforcement", sessions=sessions).choices.to_csv(path, index=False)
        return subprocess.run([sys.executable, __file__, path], check=True, capture_output=True, text=True).stdout


if __name__ == "__main__" and len(sys.argv) == 1:
    print(measured(5_000), end="")
elif __name__ == "__main__":
    data = evaluation.read_choices(sys.argv[1], ENV)
    print(data.describe(), evaluation.score(data, "reinforcement").mean().round(4).to_dict())
    print(f"{time.process_time():.0f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB on Linux")
