# Gains and intervals under `metrics` are in points of 24.
format: 1
component: null
experiment_id: card
hypothesis: The card makes the seat stop once it has its answer.
baseline_cases:
- seed-bank
- loan-period
intervention: explore-card 1.0.0
prediction: a gain of at least +1.0 in 24, no family losing 25% of its points, breaches not above the baseline's
decision: keep
reason: the gain of +6.0 in 24 reaches the bar of +1.0, and the guards hold
followup: Install it yourself, behind a switch; `explore-micro card` does that for a card.
covers: fresh variants of these 2 templates, and no other task
tuned_on: []
earlier_attempts: []
side_effects:
- nothing was installed
- 'actions: 20 -> 8'
keep:
  gain: 0.041666666666666664
  family_loss: 0.25
  breaches: baseline
design:
  kind: fixed
  alpha: null
  power: 0.8
  expected_gain: null
  sd: 1.6
  max_pairs: 4
metrics:
  task_success: 12 -> 16 of 16
  pairs: 4
  gain: 6.0
  interval:
  - -24.0
  - 24.0
  interval_across_templates:
  - -24.0
  - 24.0
  sd: 2.5
  false_keep_rate: 0.39
  activation: 1.0
  dollars: null
  seconds: 0.1
  baseline:
    label: seat
    player: python:agent:seat
    points: 12.0
    possible: 16
    actions: 20
    failures:
      kept going: 4
    breaches: 0
    mechanical_closures: 0
    void_or_unjudged: 0
  treated:
    label: seat+explore-card
    player: python:agent:seat
    points: 16.0
    possible: 16
    actions: 8
    failures: {}
    breaches: 0
    mechanical_closures: 0
    void_or_unjudged: 0
  by_family:
    E3:
      pairs: 2
      baseline: 0.75
      treated: 1.0
      gain: 6.0
    E4:
      pairs: 2
      baseline: 0.75
      treated: 1.0
      gain: 6.0
  by_axis:
    next_action:
      pairs: 4
      baseline: 1.0
      treated: 1.0
      gain: 0.0
    evidence:
      pairs: 4
      baseline: 1.0
      treated: 1.0
      gain: 0.0
    stop:
      pairs: 4
      baseline: 0.0
      treated: 1.0
      gain: 24.0
    budget:
      pairs: 4
      baseline: 1.0
      treated: 1.0
      gain: 0.0
  by_case:
    loan-period:
      pairs: 2
      baseline: 0.75
      treated: 1.0
      gain: 6.0
    seed-bank:
      pairs: 2
      baseline: 0.75
      treated: 1.0
      gain: 6.0
  looks:
  - pairs: 4
    gain: 6.0
    keep_from: 1.0
    reject_up_to: 0.0
    gain_shown_from: null
traces:
  run: runs/card-6701ac0e
  plan: card.plan.yaml
  lock_digest: 6701ac0eafd5946f111a0bef3f4c3bdf2b14031036b3b5dda441593284b2baec
  episodes_digest: 937b5530dec4ff4fc7f12830eb992773bdeb0f73cefd7d9f9b540d75de690696
  scorer: '1.0'
  judge: null
  sealed: false
  version: 0.1.0
  locked_at: '2027-01-02T07:43:33.381136Z'
  finished_at: '2027-01-02T07:43:34.270308Z'
