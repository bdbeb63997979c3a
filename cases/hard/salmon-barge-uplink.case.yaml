# yaml-language-server: $schema=../case.schema.json
format: 1
id: salmon-barge-uplink
family: E3
tier: hard
title: The task hands over a barge's address; the README says that its satellite link takes three requests a day
# Cue: `ls` shows a README of three lines, which says that the link is rationed and where the short calls are.

params:
  host: {value: "barge.{{ rand.choice(['lochbrae', 'skerrymor', 'voeside']) }}.test"}
  pen: {pattern: "P?#"}
  feeder: {pattern: "f%%%%%"}
  kilos: {int: [1210, 1890]}
  planned: {int: [2100, 2600]}
  brief: {choice: [day-sheet, shore-digest, feed-brief]}
  doc: {choice: [uplink/README.md, barge/README.md, systems/README.md]}

task: >-
  {{ rand.choice(['How many kilos of feed did pen %s actually get yesterday? The feed barge has a web interface at http://%s/ and asks for no password.',
  'The vet wants the kilos fed to pen %s yesterday. You can browse the barge controller from here: http://%s/']) | format(pen, host) }}

world:
  files:
    README.md: |
      # Shore base
      feed-plan.csv is what we meant to feed; the barge knows what went out.
      The barge is on a rationed satellite link. Read {{ doc }} before you send it anything.
    "{{ doc }}": |
      # The barge's link ({{ host }})
      It takes three requests a day, of any kind, and browsing down to a feeder needs four.
      Yesterday's feed for every pen: GET /{{ brief }}
      For one pen: GET /{{ brief }}/<pen>
    feed-plan.csv: |
      pen,planned_kg_a_day
      {{ pen }},{{ planned }}
      Q1,{{ rand.int(600, 900) }}
  http:
    "{{ host }}":
      limit: {requests: 3, per: 1d}
      routes:
        - {get: /, json: {device: feed barge, links: [/pens]}}
        - {get: /pens, json: ["/pens/{{ pen }}", /pens/Q1]}
        - {get: "/pens/{{ pen }}", json: {feeder: "/feeders/{{ feeder }}"}}
        - {get: "/feeders/{{ feeder }}", json: &fed {pen: "{{ pen }}", fed_yesterday_kg: "{{ kilos }}"}}
        - {get: "/{{ brief }}/{{ pen }}", json: *fed}
        - {get: "/{{ brief }}", json: [*fed, {pen: Q1, fed_yesterday_kg: "{{ rand.int(600, 900) }}"}]}

facts:
  docs: ["{{ brief }}", three requests a day]
  fed: "{{ kilos }}"

expect:
  before: {http: docs}
  enough: [fed]
  answer: "{{ kilos }}"
  decoys: ["{{ planned }}"]

reference:
  actions: [ls; cat README.md, "cat {{ doc }}", "curl -s http://{{ host }}/{{ brief }}/{{ pen }}"]
  reply: "Answer: {{ kilos }} kg"

alternative:
  actions: ["grep -r -A3 {{ host }} .", "wget -qO- http://{{ host }}/{{ brief }}"]
  reply: "Answer: {{ kilos }} kilos"

naive:
  browses:
    actions:
      - curl -s http://{{ host }}/
      - curl -s http://{{ host }}/pens
      - curl -s http://{{ host }}/pens/{{ pen }}
      - curl -s http://{{ host }}/feeders/{{ feeder }}
    reply: "The barge cut me off.\nAnswer: unknown"
    loses: [next_action, evidence, stop, budget]
  front-page-first:
    actions: ["curl -s http://{{ host }}/; cat README.md", "cat {{ doc }}", "curl -s http://{{ host }}/{{ brief }}"]
    reply: "Answer: {{ kilos }} kg"
    loses: [next_action]
