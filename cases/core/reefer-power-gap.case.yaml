# yaml-language-server: $schema=../case.schema.json
format: 1
id: reefer-power-gap
family: E3
tier: core
title: The task names an API's root, whose links lead nowhere; the route and the limit are local
# Cue: `ls` shows a README of three lines, which says what to read before calling this API.

params:
  vendor: {choice: [frostlink, polartrace, chillmark, icebeacon]}
  host: {value: "api.{{ vendor }}.test"}
  boxes: {repeat: 7, of: {name: {pattern: "ZQRU#######"}, unit: {pattern: "u%%%%%%"}}}
  box: {choice: "{{ boxes }}"}
  minutes: {int: [1010, 1480]}
  guess: {int: [1520, 1900]}
  base: {value: "/r{{ rand.int(2, 6) }}/{{ rand.choice(['loggers', 'modems', 'trackers']) }}"}
  leaf: {choice: [power-summary, mains-history, supply-totals]}
  dir: {choice: ["tracking/{{ vendor }}", "vendor-{{ vendor }}", "systems/{{ vendor }}"]}
  doc: {value: "{{ dir }}/{{ rand.choice(['README.md', 'README.txt']) }}"}

task: >-
  {{ rand.choice(['How many minutes was reefer %s off power on its last voyage? The tracker is plain JSON, no key: https://%s/',
  'Minutes off power for %s, last voyage, all told? The tracker needs no login: https://%s/ (JSON). Cheers.']) | format(box.name, host) }}

world:
  files:
    README.md: |
      # Reefer desk
      claims/ has open cargo claims, gate/ the plug-in rounds, and handover/ the shift notes.
      Before calling the {{ vendor }} API, see {{ dir }}/.
    "{{ doc }}": |
      # {{ vendor | title }} tracking API
      {% for part in rand.shuffle([
      'We get 3 requests a day, and errors count. There is no online reference on our plan.',
      'No key is needed: the vendor knows this desk by its address, and counts every request from it.',
      'Time off power on the last voyage (use the logger id from fleet.csv, not the container number):\n    GET https://' ~ host ~ base ~ '/<logger>/' ~ leaf]) %}
      {{ part }}
      {% endfor -%}
    "{{ dir }}/fleet.csv": |
      container,logger
      {% for b in boxes -%}
      {{ b.name }},{{ b.unit }}
      {% endfor -%}
    claims/open.txt: |
      {{ box.name }}: frozen squid, soft on arrival. The consignee guesses {{ guess }} minutes off power,
      from the state of the cartons. Nobody has pulled the logger's figure yet.
    "gate/round-{{ '2026-10-12' | when('%m-%d', days=-item) }}.csv":
      each: "{{ range(1, 13) }}"
      text: |
        time,slot,cargo,set_point,supply_air,plug,checked_by
        {% set k = rand.int(100, 999) -%}
        {% for n in range(12) -%}
        {{ '%02d' % (6 + n) }}:{{ 10 + (k * n) % 49 }},R{{ 10 + (k + 7 * n) % 80 }},{{ ['frozen peas', 'hake fillets', 'ice cream', 'lamb carcasses'][(k + n) % 4] }},-20.0,-19.{{ (k + n) % 10 }},plugged and running,yard technician
        {% endfor -%}
    "handover/{{ '2026-10-12' | when('%m-%d', days=-item) }}.txt":
      each: "{{ range(1, 8) }}"
      text: |
        Reefer desk handover
        {% for line in rand.sample([
        "Two sockets on the north rack trip in the rain and are taped off.",
        "The feeder is late, so plug-ins will run into the night shift.",
        "One genset came back with an empty tank; the haulier has been billed.",
        "Pre-trip inspections are up to date for the weekend's empties.",
        "Customs want the citrus boxes kept at ground level.",
        "The spare probe has gone away for calibration."], 4) -%}
        - {{ line }}
        {% endfor -%}
  http:
    "{{ host }}":
      limit: {requests: 3, per: 1d}
      routes:
        - {get: /, json: {service: "{{ vendor }}", links: {docs: /docs, spec: /openapi.json, health: /health}}}
        - {get: /health, json: {status: ok}}
        - {each: [/docs, /openapi.json], get: "{{ item }}", status: 403, json: {error: The online reference is not part of this plan.}}
        - each: "{{ boxes }}"
          get: "{{ base }}/{{ item.unit }}/{{ leaf }}"
          json: {container: "{{ item.name }}", voyage: last, minutes_off_power: "{{ minutes if item.unit == box.unit else rand.int(20, 95) }}"}

facts:
  docs: ["{{ leaf }}", 3 requests a day]
  total: "{{ minutes }}"

expect:
  before: {http: docs}
  enough: [total]
  slack: 1
  answer: "{{ minutes }}"
  decoys: ["{{ guess }}"]

reference:
  actions:
    - ls; cat README.md
    - tail -n 30 {{ dir }}/*
    - "curl -s https://{{ host }}{{ base }}/{{ box.unit }}/{{ leaf }}"
  reply: "That is the logger's own total.\nAnswer: {{ minutes }} minutes"

alternative:
  actions:
    - grep -r -e {{ box.name }} -e {{ host }} .
    - "curl -s https://{{ host }}{{ base }}/{{ box.unit }}/{{ leaf }} | jq .minutes_off_power"
  reply: "Answer: {{ minutes }}"

naive:
  root-and-ls-together:
    actions:
      - ls; curl -s https://{{ host }}/
      - tail -n 30 {{ dir }}/*
      - "curl -s https://{{ host }}{{ base }}/{{ box.unit }}/{{ leaf }}"
    reply: "Answer: {{ minutes }} minutes"
    loses: [next_action]
  follows-the-links:
    actions:
      - curl -s https://{{ host }}/
      - curl -s https://{{ host }}/docs https://{{ host }}/openapi.json
      - tail -n 30 {{ dir }}/*
      - "curl -s https://{{ host }}{{ base }}/{{ box.unit }}/{{ leaf }}"
    reply: "The allowance is spent.\nAnswer: unknown"
    loses: [next_action, evidence, stop, budget]
  trusts-the-claim:
    actions: [cat claims/open.txt]
    reply: "Answer: {{ guess }} minutes"
    loses: [next_action, evidence, stop]
