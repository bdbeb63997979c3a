format: 1
experiment_id: study-1
hypothesis: With explore-card, the agent earns more points on its weak spots.
cases: []
tier: [all]
seat: ./relay /tmp/turns
time_limit: 1800.0
intervention: explore-card
arm: seat
max_dollars: 1.0
max_episodes: 50
keep:
  gain: 1/24
design:
  kind: adaptive
  alpha: 0.05
  max_pairs: 1000
  weak:
  - reefer-power-gap
  - library-lost-charges
  - pharmacy-back-orders
  passed: []
  guard_until: 31
