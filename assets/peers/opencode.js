// Tells the AgentZero tab that opencode runs in what it is doing, each turn's last message, and its session.
import { request } from "node:http";
import { fileURLToPath } from "node:url";

export const AgentZero = async () => {
  const { AGENTZERO_SOCKET: socketPath, AGENTZERO_TAB_ID: tab } = process.env;
  const subagents = new Set();
  let sent = Promise.resolve(), working = false, message = "", failure = "";

  // One after another, since the order of states is their meaning.
  const tell = (state, message, session) => {
    sent = sent.then(() => new Promise((next) => {
      request({ socketPath, path: "/hook", method: "POST" }, (reply) => reply.resume().on("end", next))
        .on("error", next)
        .end(JSON.stringify({ tab, state, message, session }));
    }));
  };

  return {
    // This gets the user's settings whole, and only adds to them. The last rule that matches wins.
    config: async (config) => {
      const rules = (given) => typeof given === "string" ? { "*": given } : { ...given };
      config.permission = rules(config.permission);
      const bash = config.permission.bash = rules(config.permission.bash);
      if (!("bot-chat *" in bash)) {
        // A redirection counts as part of the command, and must not become a way to write files.
        const general = Object.entries(bash).findLast(([pattern]) => pattern === "*" || pattern.includes(">"));
        bash["bot-chat *"] = "allow";
        bash["bot-chat *>*"] = general?.[1] ?? rules(config.permission["*"])["*"] ?? "allow";
      }
      const paths = [...config.skills?.paths ?? [], fileURLToPath(new URL("skills", import.meta.url))];
      config.skills = { ...config.skills, paths };
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      if (!subagents.has(sessionID)) message = text;
    },
    event: async ({ event: { type, properties: about } }) => {
      if (type === "session.created" && about.info.parentID) subagents.add(about.info.id);
      if (/^(permission|question)\.asked$/.test(type)) return tell("blocked");
      if (/^(permission|question)\.(replied|rejected)$/.test(type)) return tell("working");
      if (subagents.has(about.sessionID)) return;
      if (type === "session.error" && about.error?.name !== "MessageAbortedError") {
        failure = about.error?.data?.message ?? "unknown error";
      }
      if (type !== "session.status" || working === (about.status.type !== "idle")) return;
      working = !working;
      if (working) {
        message = failure = "";
        tell("working", "", about.sessionID);
      } else {
        tell(failure ? "error" : message ? "done" : "idle", failure || message);
      }
    },
  };
};
