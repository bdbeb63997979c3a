// Gives pi the box in place of its other tools, and logs how each of the model's messages ended.
import { spawn } from "node:child_process";
import { readFileSync, writeSync } from "node:fs";

const settings = JSON.parse(readFileSync(process.env.EXPLORE_MICRO_PI, "utf8"));
const wanted = [...(settings.box ? ["box"] : []), ...settings.kept];
const log = (event) => writeSync(1, `\n${JSON.stringify({ [settings.tag]: event })}\n`);

function act(command) {
  return new Promise((resolve, reject) => {
    const child = spawn(settings.box.program, ["-"]);
    const streams = [child.stdout, child.stderr].map((stream) => {
      const chunks = [];
      stream.on("data", (chunk) => chunks.push(chunk));
      return chunks;
    });
    child.on("error", reject);
    child.on("close", (code) => {
      const parts = streams.map((chunks) => Buffer.concat(chunks).toString().replace(/\n$/, ""));
      resolve([...parts, code ? `[exit code ${code}]` : ""].filter(Boolean).join("\n") || "[no output]");
    });
    child.stdin.on("error", reject).end(command);
  });
}

export default function (pi) {
  if (settings.box) {
    pi.registerTool({
      ...settings.box.tool,
      label: "Box",
      promptSnippet: "Run bash on the remote machine",
      // Actions are scored in the order in which the model called them.
      executionMode: "sequential",
      execute: async (_id, { command }) => ({ content: [{ type: "text", text: await act(command) }], details: {} }),
    });
  }

  const drop = () => pi.setActiveTools(wanted);
  pi.on("session_start", drop);
  // Another extension may switch a tool back on.
  pi.on("tool_call", ({ toolName }) => (wanted.includes(toolName) ? undefined : { block: true, reason: "No such tool." }));

  pi.on("before_agent_start", () => {
    const known = pi.getAllTools().map((tool) => tool.name);
    const missing = wanted.find((name) => !known.includes(name));
    if (missing) {
      log({
        unfit:
          missing === "box"
            ? "the box is not among pi's tools; add it to --tools, or leave that option out"
            : `--keep-tool: pi has no tool called ${missing}; it has ${known.join(", ")}`,
      });
      process.exit(2);
    }
    drop();
    if (settings.card) return { message: { customType: "note", content: settings.card, display: false } };
  });

  // The providers' SDKs wait and retry without telling pi.
  let asking = false;
  const fetch = globalThis.fetch;
  globalThis.fetch = async (...request) => {
    const response = await fetch(...request);
    if (asking && (response.status === 429 || response.status >= 500)) log({ trouble: `HTTP ${response.status}` });
    return response;
  };
  pi.on("before_provider_request", () => void (asking = true));

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    asking = false;
    const { stopReason, usage } = message;
    const text = message.content.filter((part) => part.type === "text").map((part) => part.text);
    const error = ["error", "aborted"].includes(stopReason) ? message.errorMessage || stopReason : "";
    log({ text: text.join("\n"), stopReason, error, usage, model: `${message.provider}/${message.model}` });
  });
}
