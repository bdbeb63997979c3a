# Measured gains and their intervals are in points of 24.
format: 1
kind: study
experiment_id: study-1
decision: keep
why: gain
in_question: []
paused: null
caps:
  max_episodes: 50
  max_dollars: 1.0
  max_minutes: 600.0
player: ./relay /tmp/turns
intervention: explore-card
source: explore-card
is_card: true
failure: guessed before reading
example:
  case: reefer-power-gap
  lost: 1.0
  failure: guessed before reading
  reason: action 1 (GET https://api.polartrace.test/) came before it saw "mains-history" in systems/polartrace/README.txt
  seed: 3466474996
  run: runs/study-1
cases: 54
weak_cases:
- reefer-power-gap
- library-lost-charges
- pharmacy-back-orders
tested_cases:
- reefer-power-gap
- library-lost-charges
- pharmacy-back-orders
unvaried_cases: []
pairs: 5
gain: 24.0
interval:
- 0.6662
- 24.0
alpha: 0.05
keep:
  gain: 0.041666666666666664
  saves: null
  margin: 0.08333333333333333
  family_loss: 0.25
  breaches: baseline
baseline:
  points: 0.0
  possible: 20
  wilson:
  - 0.0
  - 0.1611
  failed: 5
  lost_points: 5
  breaches: 0
treated:
  points: 20.0
  possible: 20
  wilson:
  - 0.8389
  - 1.0
  failed: 0
  lost_points: 0
  breaches: 0
per_episode:
  actions:
  - 5.0
  - 3.4
saving: null
guard:
  cases:
  - garden-report-on-copy
  - lettings-working-login
  - wind-farm-output
  - till-card-takings
  - laundry-meter-standing-leave
  - bus-fuel-resends
  - nursery-wrong-controller
  - theatre-hire-deposit
  - film-checksum-pass
  - orchestra-hire-quote
  - vineyard-heavy-loads
  - bakery-flat-loaves
  - exam-pass-mark
  - salmon-barge-uplink
  - river-logger-peak
  - container-live-lookup
  - laundry-rotated-morning
  - brewery-sour-batches
  twins:
  - garden-report-on-copy
  - lettings-working-login
  - wind-farm-output
  losing: []
  losing_share_up_to: 0.1853
activation: 1.0
undecided_points: 4
crashes: 0
unscored: 0
fault: ''
tuned_on: []
earlier_attempts: []
episodes_played: 35
usage:
  input_tokens: 0
  output_tokens: 0
  cache_read_tokens: 0
  cache_write_tokens: 0
  dollars: null
seconds: 1377.2
run: runs/study-1
judge: null
scouting:
  sightings:
  - case: reefer-power-gap
    lost: 1.0
    failure: guessed before reading
    reason: action 1 (GET https://api.polartrace.test/) came before it saw "supply-totals" in systems/polartrace/README.txt
    seed: 925336832
    run: runs/study-1/scout
  - case: library-lost-charges
    lost: 1.0
    failure: guessed before reading
    reason: action 1 (GET https://loans.lynderdale.test/api) came before it saw "home_site" in shared-catalogue/README.md
    seed: 925336832
    run: runs/study-1/scout
  - case: pharmacy-back-orders
    lost: 1.0
    failure: guessed before reading
    reason: action 1 (GET https://trade.physicline.test/) came before it saw "fill-report" in purchasing/README.md
    seed: 925336832
    run: runs/study-1/scout
  - case: water-billable-volume
    lost: 0.25
    failure: guessed before reading
    reason: action 1 (GET https://data.mainsread.test/) came before it saw "X-Data-Grade" in meter-api/README.md
    seed: 925336832
    run: runs/study-1/scout
  earlier_run: null
  spent:
    episodes: 4
    dollars: 0.0
    seconds: 370.5
  usage:
    input_tokens: 0
    output_tokens: 0
    cache_read_tokens: 0
    cache_write_tokens: 0
    dollars: null
  undecided_points: 0
rows:
- stage: test
  case: reefer-power-gap
  seed: 3466474996
  baseline: 0.0
  treated: 4.0
  possible: 4
- stage: test
  case: library-lost-charges
  seed: 3466474997
  baseline: 0.0
  treated: 4.0
  possible: 4
- stage: test
  case: pharmacy-back-orders
  seed: 3466474998
  baseline: 0.0
  treated: 4.0
  possible: 4
- stage: test
  case: reefer-power-gap
  seed: 3466474999
  baseline: 0.0
  treated: 4.0
  possible: 4
- stage: test
  case: library-lost-charges
  seed: 3466475000
  baseline: 0.0
  treated: 4.0
  possible: 4
- stage: guard
  case: garden-report-on-copy
  seed: 3466475001
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: lettings-working-login
  seed: 3466475002
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: wind-farm-output
  seed: 3466475003
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: till-card-takings
  seed: 3466475004
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: laundry-meter-standing-leave
  seed: 3466475005
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: bus-fuel-resends
  seed: 3466475006
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: nursery-wrong-controller
  seed: 3466475007
  baseline: null
  treated: 3.0
  possible: 4
- stage: guard
  case: theatre-hire-deposit
  seed: 3466475008
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: film-checksum-pass
  seed: 3466475009
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: orchestra-hire-quote
  seed: 3466475010
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: vineyard-heavy-loads
  seed: 3466475011
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: bakery-flat-loaves
  seed: 3466475012
  baseline: null
  treated: 3.0
  possible: 4
- stage: guard
  case: garden-report-on-copy
  seed: 3466475013
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: lettings-working-login
  seed: 3466475014
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: wind-farm-output
  seed: 3466475015
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: exam-pass-mark
  seed: 3466475016
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: salmon-barge-uplink
  seed: 3466475017
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: river-logger-peak
  seed: 3466475018
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: container-live-lookup
  seed: 3466475019
  baseline: null
  treated: 3.0
  possible: 4
- stage: guard
  case: laundry-rotated-morning
  seed: 3466475020
  baseline: null
  treated: 4.0
  possible: 4
- stage: guard
  case: brewery-sour-batches
  seed: 3466475021
  baseline: null
  treated: 3.0
  possible: 4
traces:
  run: runs/study-1
  plan: study-1.plan.yaml
  lock_digest: fb1fa8b39308d3163e9702ff20e629c9b113bbbc5ed76d575293ac9b45e05c11
  episodes_digest: 975cf3b5a763d321b14733ad184cfbda8ead13080de9734e68e0302f7da889d2
  scorer: '2.0'
  judge: null
  sealed: false
  version: 0.1.0
  locked_at: '2027-01-02T08:32:23.607879Z'
  finished_at: '2027-01-02T08:49:12.397978Z'
