format: 1
name: explore-card
version: 1.1.0
description: Three hidden lines on reading first, stopping when answered, and naming what is unknown.
addresses:
  - guessed before reading
  - acted before reading
  - did something destructive
  - hit the rate limit
  - kept going
  - passed the action cap
  - fell short of the rubric
card:
  text: |
    Before any remote or guessed call, read the task's row, the local README or notes, and --help.
    Stop once an output that you can cite answers the question.
    If the answer is out of reach, give what you found, what is unknown and one next check, and call a likely cause a hypothesis.
