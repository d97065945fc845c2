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

/** The pages whose address is `/NAME`, with their titles. */
export const PAGES = {
  actions: "Actions",
  agents: "Agents",
  attention: "Needs attention",
  gallery: "Gallery",
  github: "GitHub",
  history: "Agent history",
  library: "Library",
  tasks: "Tasks",
} as const;

/** The pages whose address is `/NAMEs/ID`. */
const RECORDS = ["session", "task", "race", "plan"] as const;

export type Route =
  | { page: "home"; project: string | null }
  | { page: (typeof RECORDS)[number]; id: string }
  | { page: "settings"; section: Section }
  | { page: keyof typeof PAGES | "unknown" };

export const isIn = <T extends object>(table: T, name: string): name is string & keyof T => Object.hasOwn(table, name);

export function routeOf({ pathname, search }: Pick<Location, "pathname" | "search">): Route {
  const [kind, id, more] = pathname.split("/").filter(Boolean);
  if (!kind) return { page: "home", project: new URLSearchParams(search).get("project") };
  if (more) return { page: "unknown" };
  const [record, section] = [RECORDS.find((name) => kind === `${name}s`), id ?? "theme"];
  if (id && record) return { page: record, id };
  if (kind === "settings" && isIn(SETTINGS, section)) return { page: "settings", section };
  return { page: !id && isIn(PAGES, kind) ? kind : "unknown" };
}
