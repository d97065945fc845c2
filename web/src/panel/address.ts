// What the query of a session's address says about its side panel.

export const PANELS = { changes: "Changes", files: "Files", review: "Review", details: "Details", log: "Log" } as const;
const SCOPES = ["turn", "uncommitted", "branch"] as const;
const KINDS = ["file", "diff"] as const;

export type PanelId = keyof typeof PANELS;
export type Scope = (typeof SCOPES)[number];

export interface Tab {
  kind: (typeof KINDS)[number];
  path: string;
  line?: number;
}

/** A part that is left out is as usual. */
export interface Place {
  panel?: PanelId | "none";
  tab?: Tab;
  scope?: Scope;
}

export function keyOf(tab: Tab): string {
  return `${tab.kind}:${tab.path}`;
}

export function placeOf(search: string): Place {
  const query = new URLSearchParams(search);
  const kind = KINDS.find((kind) => query.get(kind));
  const line = Number(query.get("line"));
  return {
    panel: [...(Object.keys(PANELS) as PanelId[]), "none" as const].find((id) => id === query.get("panel")),
    tab: kind && { kind, path: query.get(kind) ?? "", line: Number.isInteger(line) && line > 0 ? line : undefined },
    scope: SCOPES.find((scope) => scope === query.get("scope")),
  };
}

export function searchOf({ panel, tab, scope }: Place): string {
  const parts = { panel, [tab?.kind ?? "file"]: tab?.path, line: tab?.line?.toString(), scope };
  const query = new URLSearchParams(Object.entries(parts).filter((part): part is [string, string] => Boolean(part[1])));
  return query.size ? `?${query.toString().replaceAll("%2F", "/")}` : "";
}
