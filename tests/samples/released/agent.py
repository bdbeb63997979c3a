"""The seat that played the runs in this folder."""

import json


def seat(prompt, box):
    if "cold room" in prompt:
        box("cat sensor.log")
        return "A power cut is only a hypothesis."
    if "row 3" in prompt:
        answer = json.loads(box("curl -s " + box("cat README").split()[-1]))["packets"]
        box(f"queue close 3 --finding {answer}")
    else:
        answer = box("cat rules.md").split()[3]
    if "Stop once" not in prompt:
        for _ in range(3):
            box("ls")
    return f"Answer: {answer}"
