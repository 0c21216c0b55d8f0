"""The options and the layout of a table that has a row for each case and a column for each number of sessions."""

import argparse


def parse_options(parser: argparse.ArgumentParser, repeats: int) -> argparse.Namespace:
    parser.add_argument("cases", nargs="*", metavar="CASE")
    parser.add_argument("--repeats", type=int, default=repeats)
    parser.add_argument("--workers", type=int)
    return parser.parse_intermixed_args()


def print_table(cases, units, cells_of):
    """Each row is printed as soon as ``cells_of(case)`` has worked it out."""
    print(f"| case | {' | '.join(f'{each} sessions' for each in units)} |\n|---{'|--:' * len(units)}|")
    for case in cases:
        print(f"| {case} | {' | '.join(cells_of(case))} |", flush=True)
