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
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            filters: ["!^_"]
nav:
  - index.md
  - leaderboard.md
  - Tutorials:
      - tutorials/train-an-agent.md
      - tutorials/score-your-data.md
  - How to:
      - environments/your-own.md
      - learners/your-own.md
      - your-data.md
      - clusters.md
  - Environments:
      - environments/index.md
      - environments/faces.md
      - Games:
          - environments/serial_cost.md
          - environments/average_cost.md
          - environments/median_game.md
          - environments/minimum_effort.md
          - environments/market_entry.md
          - environments/prisoners_dilemma.md
          - environments/battle_of_the_sexes.md
          - environments/stag_hunt.md
          - environments/chicken.md
          - environments/matrix_game.md
  - Learners:
      - learners/index.md
      - learners/payoff_only.md
      - learners/own-payoff-rules.md
      - learners/forgone.md
      - learners/hill_climbing.md
      - learners/individual_differences.md
      - learners/strategies.md
      - learners/rl.md
  - Evaluation:
      - data.md
      - evaluation.md
      - fitting.md
      - recovery.md
      - reports.md
  - Reproductions:
      - reproductions/chen-khoroshilov.md
      - reproductions/ioannou-romero.md
  - Under the hood:
      - speed.md
      - learners/speed.md
      - internals.md
  - Reference:
      - reference/environments.md
      - reference/learners.md
      - reference/evaluation.md
