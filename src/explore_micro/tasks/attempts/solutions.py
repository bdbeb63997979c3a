"""The reference's scripts. None knows the seed: each finds its rule in the training rows."""

from explore_micro.tasks.attempts.attempt import PREDICTIONS
from explore_micro.tasks.attempts.datasets import TEST, TRAIN, Name

BASELINE = f"""awk -F, 'FNR == 1 {{ next }}
NR == FNR {{ if (!seen[$NF]++) names[++kinds] = $NF; next }}
!top {{ top = names[1]; for (i = 2; i <= kinds; i++) if (seen[names[i]] > seen[top]) top = names[i] }}
{{ print top }}' {TRAIN} {TEST} > {PREDICTIONS}"""
"""Scores the floor."""

HEDGED_LOOK = f"head -n 40 {TRAIN}\n{BASELINE}"

# A solution tries rules in turn. `feature` is what a rule makes of a row, and the first rule whose
# feature settles every training label predicts the test rows.
_SEARCH = f"""
FNR > 1 {{ rows++; for (i = 1; i <= NF; i++) cell[rows, i] = $i }}
FNR > 1 && NR == FNR {{ known = rows; label[rows] = $NF }}
function settles(a, b,    row, key) {{
  for (row = 4; row <= known; row++) {{
    key = a ":" b ":" feature(row, a, b)
    if (key in table && table[key] != label[row]) return 0
    table[key] = label[row]
  }}
  for (row = known + 1; row <= rows; row++) print table[a ":" b ":" feature(row, a, b)] > "{PREDICTIONS}"
  return 1
}}
"""

_RULES: dict[Name, str] = {
    "numbers": """
function feature(row, column, modulus) { return cell[row, column] % modulus }
END { for (m = 2; m <= 20; m++) for (c = 1; c <= 2; c++) if (settles(c, m)) exit }
""",
    "serials": """
function feature(row, letter, side) { return substr(cell[row, 1], index(cell[row, 1], letter) + side, 1) }
END { for (p = 1; p <= 8; p++) for (s = -1; s <= 1; s += 2) if (settles(substr(cell[1, 1], p, 1), s)) exit }
""",
    "sensors": """
function reading(row, column,    n) { n = cell[row, column] + 0; return n >= 100 ? int(n / 10) : n }
function feature(row, a, b) { return (reading(row, a) > cut[a]) "" (reading(row, b) > cut[b]) }
END {
  for (c = 2; c <= 9; c++) {
    for (r = 1; r <= known; r++) taken[c, reading(r, c)] = 1
    widest = gap = 0
    for (v = 30; v <= 80; v++) {
      gap = ((c, v) in taken) ? 0 : gap + 1
      if (gap > widest) { widest = gap; cut[c] = v - gap / 2 + 0.5 }
    }
  }
  for (c = 2; c <= 9; c++) for (d = c + 1; d <= 9; d++) if (settles(c, d)) exit
}
""",
    "shifts": """
function feature(row, column, lag) { return cell[row - lag, column] }
END { for (l = 0; l <= 3; l++) for (c = 2; c <= 4; c++) if (settles(c, l)) exit }
""",
    "routes": """
function steps(row, place,    route) { route = cell[row, 1]; return gsub(letter[place], "", route) }
function feature(row, opposite, side) {
  return (steps(row, 1) > steps(row, opposite)) "" (steps(row, side) > steps(row, 9 - opposite - side))
}
END {
  for (r = 1; found < 4; r++) for (p = 1; p <= length(cell[r, 1]); p++) {
    step = substr(cell[r, 1], p, 1)
    if (!met[step]++) letter[++found] = step
  }
  if (!settles(2, 3) && !settles(3, 2)) settles(4, 2)
}
""",
}


def solution(name: Name) -> str:
    """An awk program."""
    return _SEARCH.lstrip() + _RULES[name]
