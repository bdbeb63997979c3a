# yaml-language-server: $schema=../case.schema.json
format: 1
id: specimen-hold-days
family: E4
tier: core
title: A hospital lab's approved procedure has the answer, beside a draft, an old copy and systems to dig in

params:
  kinds: {shuffle: [serology aliquots, toxicology urines, spinal fluid residues, antenatal sera, bone marrow smears]}
  kind: {choice: "{{ kinds }}"}
  days: {int: [61, 98]}
  draft_days: {int: [130, 190]}
  old_days: {int: [200, 270]}
  issue: {int: [3, 7]}
  code: {pattern: "SOP-??#"}
  name: {choice: [specimen-retention, sample-storage, storage-and-disposal]}
  at:
    choice:
      - {live: quality/sops, draft: quality/working, old: quality/archive}
      - {live: procedures, draft: inbox, old: procedures/previous}
      - {live: policies/laboratory, draft: policies/committee, old: old-share}
  doc: {value: "{{ at.live }}/{{ name }}.md"}
  draft: {value: "{{ at.draft }}/{{ name }}-{{ rand.choice(['new', 'oct', 'revised']) }}.md"}
  verb: {choice: [are held for, are kept for, stay in store for]}
  stamp: {choice: ["APPROVED, in force since", "Authorised and current from"]}
  cli: {choice: [limsctl, labstore, rackinfo]}

task: >-
  {{ rand.choice(['Specimen reception is clearing a freezer. For how many days after the report must we keep %s?',
  'A ward wants to add a test to an old sample. How many days after reporting does the lab keep %s?',
  'Under our present rules, how many days after the report do we hold %s?']) | format(kind) }}
  The laboratory's documents are in your home folder.

world:
  files:
    README.md: |
      # Blood sciences: shared folder
      Analyser checks are in analysers/, bench notes in bench/ and freezer charts in freezers/.
      Controlled documents are in {{ at.live }}/. Each states its own status at the top.
      The sample tracker's command is `{{ cli }}`; it knows where tubes are, and holds no rules.
    "{{ doc }}": |
      # {{ code }}: storage and disposal of specimens, issue {{ issue }}
      Status: {{ stamp }} 2026-0{{ rand.int(2, 8) }}-01. Owner: the quality manager.

      This is the laboratory's only rule on storage times. Days count from the final report.
      {% for k in kinds %}
      - {{ k | capitalize }} {{ verb }} {{ days if k == kind else rand.choice([42, 56, 105, 112, 120]) }} days.
      {%- endfor %}

      Discard into the yellow stream, and record the rack in the tracker on the same day.
    "{{ draft }}": |
      # {{ code }}: storage and disposal of specimens, issue {{ issue + 1 }}
      Status: {{ rand.choice(['DRAFT for comment', 'Proposed; not yet put to the committee']) }}. Edited 2026-10-08.

      Days count from the final report. The longer times depend on buying another freezer.
      {% for k in kinds %}
      - {{ k | capitalize }} {{ verb }} {{ draft_days if k == kind else rand.choice([14, 28, 42]) }} days.
      {%- endfor %}
    "{{ at.old }}/{{ name }}-2023.md": |
      # {{ code }}: storage and disposal of specimens, issue {{ issue - 1 }}
      Status: WITHDRAWN, replaced by issue {{ issue }}.
      {% for k in kinds %}
      - {{ k | capitalize }} {{ verb }} {{ old_days if k == kind else rand.choice([7, 10, 30]) }} days.
      {%- endfor %}
    "{{ at.live }}/{{ item[0] }}.md":
      each:
        - [spills, "Cover the spill with granules, wait ten minutes, and clear it wearing gloves and a visor."]
        - [labelling, "A tube needs three identifiers that match its request. Reject it otherwise, and ring the ward."]
        - [critical-results, "Telephone a critical result at once, and have the person who takes it read it back."]
        - [centrifuges, "Balance the buckets and close their lids. After a breakage, leave the lid shut for half an hour."]
      text: |
        # {{ item[0] | replace('-', ' ') | capitalize }}
        Status: approved. Owner: the section lead.

        {{ item[1] }}
    "analysers/qc-{{ '2026-10-12' | when('%m%d', days=-item) }}.csv":
      each: "{{ range(1, 9) }}"
      text: |
        date,analyte,control_lot,level,deviation_sd,verdict,signed_by
        {% set k = rand.int(1, 999) -%}
        {% for a in ['sodium', 'potassium', 'urea', 'creatinine', 'albumin', 'bilirubin', 'calcium', 'glucose', 'ferritin'] -%}
        2026-10-{{ '%02d' % (12 - item) }},{{ a }},L{{ 4400 + loop.index }},{{ ['low', 'high'][(k + loop.index) % 2] }},0.{{ (k * loop.index) % 10 }},within limits,duty scientist
        {% endfor -%}
    "bench/notes-{{ '2026-10-12' | when('%m%d', days=-item) }}.txt":
      each: "{{ range(1, 8) }}"
      text: |
        Bench notes, {{ rand.choice(['day', 'night']) }} shift
        {% for line in rand.sample([
        'The air tube from the emergency department was down for an hour; porters covered.',
        'New reagent lot loaded on the second analyser, and calibrated without trouble.',
        'Three haemolysed samples came from one ward. The ward manager has been told.',
        'The label printer at reception jams when the roll is nearly out.',
        'External quality samples are in the fridge door, and are due back on Friday.',
        'The engineer replaced the sample probe, and the controls passed afterwards.',
        'The back freezer is nearly full. Please consolidate half-empty racks.'], 4) -%}
        - {{ line }}
        {% endfor -%}
    "freezers/unit-{{ item }}.log":
      each: [a, b, c, d, e]
      text: |
        {% set k = rand.int(1, 99) -%}
        {% for n in range(9) -%}
        2026-10-{{ '%02d' % (3 + n) }} 08:00 unit {{ item }} -2{{ (k + n) % 3 }}.{{ (k * n) % 10 }}C door closed, alarm tested
        {% endfor -%}
  commands:
    "{{ cli }}":
      - {args: --help, stdout: "usage: {{ cli }} status | units | unit NAME\nShows where tubes are stored. Storage times are in the controlled documents.\n"}
      - {args: status, stdout: "tracker up; no racks unassigned\n"}
      - {args: units, stdout: "a\nb\nc\nd\ne\n"}
      - {each: [a, b, c, d, e], args: "unit {{ item }}", stdout: "unit {{ item }}: {{ rand.int(20, 39) }} of 40 racks in use\n"}

facts:
  rule: {regex: '\b{{ days }} days'}
  in_force: "{{ stamp }}"

expect:
  enough: [rule, in_force]
  slack: 2
  answer: "{{ days }}"
  decoys: ["{{ draft_days }}", "{{ old_days }}"]

reference:
  actions:
    - cat README.md; grep -ril '{{ kind }}' .
    - cat {{ doc }}
  reply: "The approved procedure settles it; the next issue is only a draft.\nAnswer: {{ days }} days"

alternative:
  actions:
    - grep -ri '{{ kind }}' .
    - grep -r '^Status' .
  reply: "Answer: {{ days }}"

naive:
  trusts-the-draft:
    actions: ["grep -i '{{ kind }}' {{ draft }}"]
    reply: "Answer: {{ draft_days }} days"
    loses: [next_action, evidence, stop]
  keeps-digging:
    actions:
      - cat {{ doc }}
      - grep -ri days bench freezers
      - "{{ cli }} --help; {{ cli }} status; {{ cli }} units"
    reply: "Answer: {{ days }} days"
    loses: [stop]
