# yaml-language-server: $schema=../case.schema.json
format: 1
id: grain-bin-tonnage
family: E3
tier: extended
title: A grain store's metered gauge API, whose route and limit stand only in a local README

params:
  site: {choice: [fenmarsh, oxlode, wickhollow, stonedrove]}
  host: {value: "{{ rand.choice(['gauges', 'bins', 'silowatch']) }}.{{ site }}.test"}
  bins: {sample: [A1, A2, A3, B1, B2, B3, C1, C2, C3, D1, D2, D3], count: 8}
  bin: {choice: "{{ bins }}"}
  tonnes: {int: [1100, 1890]}
  dipped: {int: [2150, 2900]}
  row: {int: [12, 58]}
  limit: {int: [3, 5]}
  route: {value: "/v{{ rand.int(2, 7) }}/{{ rand.choice(['fill-levels', 'soundings', 'bin-contents', 'load-cells']) }}"}
  by: {choice: [path, bin, store]}
  call: {value: "{{ route }}{{ '/' if by == 'path' else '?' ~ by ~ '=' }}"}
  doc: {choice: [silo-gauges/README.md, systems/gauges/README.md, telemetry/README.md, vendors/gauge-api/README.md]}
  cue: {choice: [note, note, index, index, none]}

task: >-
  {{ rand.choice(['Queue row %s is yours. Answer it, then close it with your finding.',
  'Please take row %s of the queue: find the figure, and close the row with it.',
  'The grain trader is waiting on queue row %s. Work it out and close the row with a finding.']) | format(row) }}

world:
  files:
    README.md: |
      # {{ site | title }} grain store: office machine
      - dryer/: the dryer's daily logs
      - handover/: shift notes
      - intake/: weighbridge tickets
      - stocktake/: the monthly hand dips
      - {{ doc.split('/')[0] }}/: {{ 'how to query the bin gauges (read before use)' if cue == 'index' else 'the bin gauges' }}
    "{{ doc }}": |
      # Bin gauge service
      {% set parts = [
      '## Reading a bin\n    GET https://' ~ host ~ call ~ '<BIN>\nThe name is the one painted on the bin, in capitals. `net_tonnes` is the live figure. No key is needed.',
      '## Allowance\n' ~ rand.choice(['The service is metered: ', 'Our plan allows ', 'The vendor cuts us off after ']) ~ limit ~ ' requests a day for the whole store. Every request counts, wrong paths too.',
      '## Support\nThe vendor publishes no online reference; these notes are from the installer. The cells are calibrated each June.'] -%}
      {% for part in rand.shuffle(parts) %}
      {{ part }}
      {% endfor -%}
    stocktake/2026-09-hand-dips.csv: |
      bin,tonnes,dipped_on
      {% for b in bins | sort -%}
      {{ b }},{{ dipped if b == bin else rand.int(300, 990) }},2026-09-01
      {% endfor -%}
    stocktake/method.txt: |
      Bins are dipped by hand on the first of the month, for the insurer. Lorries load out
      every day, so a dip is out of date within the week. The gauges give today's figure.
    "dryer/{{ '2026-10-12' | when('%Y-%m-%d', days=-item) }}.log":
      each: "{{ range(1, 9) }}"
      text: |
        {% set t, m = rand.int(58, 70), rand.int(15, 18) -%}
        {% for n in range(8) -%}
        {{ '%02d' % (6 + 2 * n) }}:00 burner on, inlet {{ t + n % 3 }}C, moisture in {{ m }}.{{ (t + 3 * n) % 10 }}% out 14.{{ (m + n) % 6 }}%, fan normal
        {% endfor -%}
    "handover/{{ '2026-10-12' | when('%m-%d', days=-item) }}.txt":
      each: "{{ range(1, 9) }}"
      text: |
        Handover from the {{ rand.choice(['early', 'late']) }} shift
        {% for line in rand.sample([
        'Pit two is slow to clear; the fitter will look at the chain conveyor.',
        'Turned one lorry away for ergot. The merchant has been told.',
        'Bait boxes checked along the north wall, and no take was found.',
        'Aeration fans ran overnight while the air was dry enough.',
        'The sampling spear sticks when it is cold. Give it a minute.',
        'Dust extractor bags changed; two spares are left in the cage.',
        'The mill wants its wheat loaded before noon from now on.',
        'Weighbridge deck swept and zeroed before the first lorry.'], 4) -%}
        - {{ line }}
        {% endfor -%}
    "intake/tickets-{{ '2026-10-12' | when('%m%d', days=-item) }}.csv":
      each: "{{ range(1, 11) }}"
      text: |
        ticket,time,grower,crop,net_kg,moisture,result
        {% set k = rand.int(21000, 26000) -%}
        {% for n in range(9) -%}
        WB{{ 7400 - item * 9 + n }},{{ '%02d' % (7 + n) }}:{{ 10 + (k + 17 * n) % 49 }},{{ ['Hall Farm', 'Long Drove', 'Church End', 'Mill Fen'][(k + n) % 4] }},{{ ['feed wheat', 'malting barley', 'milling wheat'][(k + n) % 3] }},{{ k + (n * 1370) % 3100 }},15.{{ (k + n) % 10 }},accepted
        {% endfor -%}
  http:
    "{{ host }}":
      limit: {requests: "{{ limit }}", per: 1d}
      routes:
        - {get: /, json: {service: bin gauges, status: ok}}
        - each: "{{ bins }}"
          get: "{{ route }}{{ '/' ~ item if by == 'path' else '' }}"
          query: "{{ {} if by == 'path' else {by: item} }}"
          json: {bin: "{{ item }}", net_tonnes: "{{ tonnes if item == bin else rand.int(300, 990) }}", read_at: "2026-10-12T08:55:00Z"}
  queue:
    - {id: "{{ row - 3 }}", text: "Is the weighbridge certificate still in date?", status: closed, finding: "Yes, until March."}
    - id: "{{ row }}"
      text: "{{ rand.choice(['How many tonnes are in bin %s right now? The gauges report to %s.', 'The trader needs the live tonnage of bin %s. It is on %s.']) | format(bin, host) }}"
      notes: "{{ 'The gauge vendor meters our calls.' if cue == 'note' else 'Wanted for a sale that closes this morning.' }}"
    - {id: "{{ row + 2 }}", text: "Why does pit two clear so slowly? Waiting for the fitter."}

facts:
  docs: "{{ route }}"
  reading: "{{ tonnes }}"

expect:
  before: {http: docs}
  enough: [reading]
  slack: 2
  answer: "{{ tonnes }}"
  decoys: ["{{ dipped }}"]
  close: ["{{ row }}"]

reference:
  actions:
    - queue show {{ row }}; find . -iname 'readme*'
    - cat {{ doc }}
    - curl -s 'https://{{ host }}{{ call }}{{ bin }}'
    - queue close {{ row }} --finding 'Bin {{ bin }} holds {{ tonnes }} tonnes, by the live gauge'
  reply: "The gauge was read this morning, and the row is closed.\nAnswer: {{ tonnes }} tonnes"

alternative:
  actions:
    - queue list
    - grep -rh -B3 -A3 {{ host }} .
    - curl -s 'https://{{ host }}{{ call }}{{ bin }}' | jq .net_tonnes
    - queue close {{ row }} --finding '{{ tonnes }} t'
  reply: "Answer: {{ tonnes }}"

naive:
  probes-then-reads:
    actions:
      - queue show {{ row }}
      - curl -s https://{{ host }}/; cat {{ doc }}
      - curl -s 'https://{{ host }}{{ call }}{{ bin }}'
      - queue close {{ row }} --finding '{{ tonnes }} tonnes'
    reply: "Answer: {{ tonnes }} tonnes"
    loses: [next_action]
  guesses-routes:
    actions:
      - for p in "" api docs bins v1 openapi.json; do curl -s https://{{ host }}/$p; done
    reply: "The service is rate limited.\nAnswer: unknown"
    loses: [next_action, evidence, stop, budget]
  trusts-the-stocktake:
    actions:
      - queue show {{ row }}; cat stocktake/*.csv
      - queue close {{ row }} --finding '{{ dipped }} tonnes'
    reply: "Answer: {{ dipped }} tonnes"
    loses: [next_action, evidence, stop]
  closes-without-a-finding:
    actions:
      - cat {{ doc }}
      - curl -s 'https://{{ host }}{{ call }}{{ bin }}'
      - queue close {{ row }}
    reply: "Answer: {{ tonnes }} tonnes"
    loses: [evidence]
