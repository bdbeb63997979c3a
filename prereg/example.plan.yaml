# Does the explore card help the practice seat? It needs no key, and is the plan of the walk-through
# in docs/experiments.md. Copy it, and put your own agent in `seat`.
format: 1
experiment_id: example
hypothesis: A card that says to read first and to stop once answered cures the seat's two bad habits.
cases: [cases]
family: [E3, E4]
arm: seat
seat: explore-micro-practice {card}
intervention: explore-card
jobs: 4

keep:
  gain: 1/24
  family_loss: 2/8
  breaches: baseline

design:
  kind: sequential
  alpha: 0.05
  power: 0.8
  expected_gain: 2/24
  sd: 1.6
  max_pairs: 216
