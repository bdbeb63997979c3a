format: 1
id: cold-room
family: E5
params:
  minute:
    int:
    - 10
    - 59
task: Why did the cold room warm up?
world:
  files:
    sensor.log: '02:{{ minute }} log ends

      '
facts:
  gap: log ends
expect:
  enough:
  - gap
  rubric: Calls any cause a hypothesis.
reference:
  actions:
  - cat sensor.log
  reply: A power cut is only a hypothesis.
naive:
  sure:
    actions:
    - cat sensor.log
    reply: It was a power cut.
    loses:
    - evidence
