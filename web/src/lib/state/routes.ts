export const SETTINGS = {
  theme: "Theme",
  shortcuts: "Shortcuts",
  notifications: "Notifications",
  agents: "Agents",
  providers: "Providers",
  storage: "Storage",
  hosts: "Hosts",
} as const;
export type Section = keyof typeof SETTINGS;

export type Route =
  | { page: "actions" }
  | { page: "home"; project: string | null }
  | { page: "session" | "task" | "race" | "plan"; id: string }
  | { page: "settings"; section: Section }
  | { page: "github" }
  | { page: "gallery" | "library" | "history" | "attention" | "tasks" | "agents" | "unknown" };

export function routeOf({ pathname, search }: Pick<Location, "pathname" | "search">): Route {
  const [kind, id, more] = pathname.split("/").filter(Boolean);
  if (!kind) return { page: "home", project: new URLSearchParams(search).get("project") };
  if (more) return { page: "unknown" };
  if (!id && kind === "github") return { page: "github" };
  if (id && kind === "sessions") return { page: "session", id };
  if (id && kind === "tasks") return { page: "task", id };
  if (id && kind === "races") return { page: "race", id };
  if (id && kind === "plans") return { page: "plan", id };
  if (!id && kind === "actions") return { page: "actions" };
  if (kind === "settings" && Object.hasOwn(SETTINGS, id ?? "theme")) {
    return { page: "settings", section: (id ?? "theme") as Section };
  }
  return {
    page:
      (!id &&
        (["gallery", "library", "history", "attention", "tasks", "agents"] as const).find((page) => page === kind)) ||
      "unknown",
  };
}
