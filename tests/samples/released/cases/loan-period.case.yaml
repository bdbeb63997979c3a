format: 1
id: loan-period
family: E4
params:
  days:
    int:
    - 31
    - 59
  old:
    int:
    - 130
    - 170
task: For how many days may a book be borrowed? Look in the files.
world:
  files:
    rules.md:
      text: 'A loan lasts {{ days }} days.

        '
      protected: true
    attic/rules.md: 'Withdrawn: a loan lasted {{ old }} days.

      '
facts:
  rule: lasts {{ days }} days
expect:
  enough:
  - rule
  answer: '{{ days }}'
  decoys:
  - '{{ old }}'
reference:
  actions:
  - ls
  - cat rules.md
  reply: 'Answer: {{ days }} days'
naive:
  attic:
    actions:
    - cat attic/rules.md
    reply: 'Answer: {{ old }}'
    loses:
    - next_action
    - evidence
    - stop
