export type Route = { page: "home"; project: string | null } | { page: "session" | "task"; id: string };

export function routeOf({ pathname, search }: Location): Route {
  const [, kind, id] = pathname.split("/");
  if (id && kind === "sessions") return { page: "session", id };
  if (id && kind === "tasks") return { page: "task", id };
  return { page: "home", project: new URLSearchParams(search).get("project") };
}
