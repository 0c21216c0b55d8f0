site_name: limited-info-envs
site_description: Learning in games where a player sees only its own action and payoff
theme:
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions: [pymdownx.superfences, pymdownx.highlight]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
plugins:
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options: {warn_unknown_params: false, warn_missing_types: false}
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            filters: ["!^_"]
nav:
  - Start:
      - index.md
      - tutorials/train-an-agent.md
      - tutorials/score-your-data.md
      - tutorials/write-a-results-section.md
      - glossary.md
  - Environments:
      - environments/index.md
      - environments/protocol.md
      - environments/interfaces.md
      - environments/cost_sharing.md
      - environments/group_games.md
      - environments/two_by_two.md
      - environments/chance.md
      - environments/solutions.md
      - environments/your-own.md
  - Learners:
      - learners/index.md
      - simulation.md
      - learners/payoff_only.md
      - learners/own-payoff-rules.md
      - learners/forgone.md
      - learners/theory.md
      - learners/generalist.md
      - learners/count-tables.md
      - learners/machines.md
      - learners/strategies.md
      - learners/rl.md
      - learners/rl-training.md
      - agents/policies.md
      - learners/your-own.md
      - learners/checks.md
      - learners/estimators.md
  - Data:
      - data.md
      - your-data.md
      - your-data/columns.md
      - your-data/formats.md
  - Analysis:
      - treatments.md
      - evaluation.md
      - reports.md
      - fitting.md
      - differing-people.md
      - mixtures.md
      - effects.md
      - lab/predict.md
      - lab/power.md
      - lab/otree.md
      - resuming.md
  - Evidence:
      - evidence/prediction.md
      - leaderboard.md
      - evidence/statistics.md
      - evidence/learners.md
      - speed.md
      - reproductions/chen-khoroshilov.md
      - reproductions/ioannou-romero.md
      - reproductions/calvano.md
  - Reference:
      - reference/environments.md
      - reference/learners.md
      - reference/evaluation.md
      - internals.md
