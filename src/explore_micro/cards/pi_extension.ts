// A pi extension that attaches a card to each message on which its trigger fires.
// `explore-micro card install` writes this file, and `card on` and `card off` set its switch.
import { readFileSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const card = JSON.parse("INSTALLED_CARD");
const trigger = new RegExp(card.pattern);

// A switch that is missing, damaged or of a newer format is off.
function isOn() {
  try {
    const file = resolve(dirname(realpathSync(fileURLToPath(import.meta.url))), card.switch);
    const { on, format = 1 } = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    return on === true && format === 1;
  } catch {
    return false;
  }
}

export default function (pi) {
  pi.on("before_agent_start", ({ prompt }) => {
    if (isOn() && trigger.test(prompt.toLowerCase())) {
      return { message: { customType: "explore-micro-card", content: card.text, display: false } };
    }
  });
}
