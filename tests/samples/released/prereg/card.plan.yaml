format: 1
experiment_id: card
hypothesis: The card makes the seat stop once it has its answer.
cases: [cases]
arm: seat
seed: 1
seat: python:agent:seat
intervention: explore-card
keep: {gain: 1/24, family_loss: 2/8, breaches: baseline}
design: {kind: fixed, alpha: null, max_pairs: 4}
