// Gives opencode the box in place of its other tools, and prints what its own output leaves out.
const settings = JSON.parse(process.env.EXPLORE_MICRO_OPENCODE);
const print = (type, event) => process.stdout.write(`${JSON.stringify({ ...event, type: `box.${type}` })}\n`);

export default async ({ client }) => {
  const models = new Map();
  let servers = {};
  return {
    config: async (config) => {
      servers = config.mcp ?? {};
      const kept = settings.kept.map((name) => (name in servers ? `${name}_*` : name));
      for (const [name, server] of Object.entries(servers))
        server.enabled = kept.some((tool) => tool.startsWith(`${name}_`));
      config.mcp = { ...servers, box: { type: "local", command: [settings.box], enabled: true } };
      config.share = "disabled";
      config.snapshot = false;
      // The last rule that matches wins, and an agent's own rules come after the general ones.
      const general = config.permission;
      for (const owner of [config, ...Object.values(config.agent ?? {})]) {
        const left = settings.left.map((name) => [name, owner.permission?.[name] ?? general?.[name] ?? "allow"]);
        const allowed = ["box_box", "doom_loop", "invalid", ...kept].map((name) => [name, "allow"]);
        owner.permission = Object.fromEntries([["*", "deny"], ...left, ...allowed]);
      }
    },
    "chat.params": async () => {
      const states = Object.entries((await client.mcp.status()).data);
      const running = states.filter(([, { status }]) => status === "connected").map(([name]) => name);
      const tools = (await client.tool.ids()).data;
      const isThere = (tool) => tools.includes(tool) || running.some((name) => `${tool}_`.startsWith(`${name}_`));
      const missing = ["box", ...settings.kept].find((tool) => !isThere(tool));
      if (missing) {
        const known = [...tools, ...Object.keys(servers)].join(", ");
        print("unfit", { message: `opencode has no tool or working MCP server called ${missing}; it has ${known}` });
        process.exit(2);
      }
    },
    // Its output has no subagent's requests or errors, and no retries.
    event: async ({ event: { type, properties } }) => {
      const { info, part, status, error } = properties ?? {};
      if (type === "message.updated") models.set(info.id, `${info.providerID}/${info.modelID}`);
      if (part?.type === "step-finish") print("usage", { ...part, model: models.get(part.messageID) ?? "" });
      if (status?.type === "retry") print("retry", status);
      if (type === "session.error" && error) print("error", { error });
    },
  };
};
