// What the palette can find, and in which order.
import Command from "@lucide/svelte/icons/chevron-right";
import Folder from "@lucide/svelte/icons/folder";
import MessageSquare from "@lucide/svelte/icons/message-square";
import Search from "@lucide/svelte/icons/search";
import Settings from "@lucide/svelte/icons/settings";
import Workflow from "@lucide/svelte/icons/workflow";
import fuzzysort from "fuzzysort";
import { spell } from "../lib/keys/chords";
import { COMMANDS } from "../lib/keys/commands";
import { onOffer, run } from "../lib/keys/offers.svelte";
import { shortcutOf } from "../lib/keys/shortcuts";
import { deck } from "../lib/state/deck.svelte";
import { HERE } from "../lib/state/host";
import { SETTINGS } from "../lib/state/routes";
import { theme, THEMES } from "../lib/state/theme.svelte";
import { view } from "../lib/state/view.svelte";
import { markOf, planTitle, progressOf, titleOf } from "../lib/status";
import { fromHome } from "../lib/text/format";
import { machines } from "../shell/machines.svelte";
import { outline } from "../shell/outline.svelte";
import type { PickerItem } from "../ui/picker";

export type Entry = PickerItem & { act: () => void };

const WORK = ["Sessions", "Plans"];
const RECENT = 5;
const MOST = 50;

const link = (path: string, base = HERE) => ({ id: base + path, act: () => view.go(path, base) });
const joined = (...facts: (string | undefined)[]) => facts.filter(Boolean).join(" · ");

export function entries(): Entry[] {
  const sessions = machines.outlines
    .flatMap(({ sessions, current, shelf: on }) =>
      sessions.flatMap((session) => (session === current ? [] : { session, on })),
    )
    .sort((a, b) => Date.parse(b.session.updated) - Date.parse(a.session.updated));
  const plans = [...deck.plans.values()].filter((plan) => plan.revisions.length && plan !== outline.plan);
  return [
    ...onOffer()
      .filter((id) => id !== "palette.open")
      .map((id) => {
        const keys = spell(shortcutOf(id) ?? "");
        return { id, group: "Commands", label: COMMANDS[id].title, keys, icon: Command, act: () => run(id) };
      }),
    ...sessions.map(({ session, on }) => ({
      ...link(`/sessions/${session.id}`, on.base),
      // A plan stands for its sessions, which only a search finds.
      group: on.planOf(session) ? undefined : "Sessions",
      label: titleOf(session),
      detail: joined(
        machines.nameOf(on),
        on.projects.get(session.project)?.name,
        session.agent_name,
        markOf(session.state)?.label,
      ),
      icon: MessageSquare,
    })),
    ...plans
      .sort((a, b) => Date.parse(b.created) - Date.parse(a.created))
      .map((plan) => ({
        ...link(`/plans/${plan.id}`),
        group: "Plans",
        label: planTitle(plan),
        detail: joined("Plan", machines.nameOf(deck), deck.projects.get(plan.project)?.name, progressOf(plan)),
        icon: Workflow,
      })),
    ...machines.outlines.flatMap(({ groups, shelf }) =>
      groups.map(({ project }) => ({
        ...link(`/?project=${project.id}`, shelf.base),
        group: "Projects",
        label: project.name,
        detail: joined(machines.nameOf(shelf), fromHome(shelf.home, project.folder)),
        icon: Folder,
      })),
    ),
    ...Object.entries(SETTINGS).map(([section, name]) => ({
      ...link(`/settings/${section}`),
      group: "Settings",
      label: `Settings: ${name}`,
      icon: Settings,
    })),
    ...THEMES.map(({ value, label, icon }) => ({
      id: value,
      group: "Settings",
      label: `Theme: ${label}`,
      detail: value === theme.current ? "In use" : "",
      icon,
      act: () => theme.choose(value),
    })),
  ];
}

/** Without a query, by kind, with the latest sessions and plans first. With one, the best matches of any kind. */
export function matching(all: Entry[], query: string): Entry[] {
  if (!query.trim()) {
    const recent = WORK.flatMap((kind) => all.filter(({ group }) => group === kind).slice(0, RECENT));
    return [...recent, ...all.filter(({ group }) => group && !WORK.includes(group))];
  }
  const found = fuzzysort
    .go(query, all, { keys: ["label", "detail"], limit: MOST, threshold: 0.2 })
    .map((match) => ({ ...match.obj, group: undefined, marks: match[0]?.indexes }));
  // Only the sessions at hand are listed here. With history off, no words go into an address.
  if (!deck.history) return found;
  const search = link(`/library?${new URLSearchParams({ q: query.trim() })}`);
  return [...found, { ...search, label: "Search the library", detail: query.trim(), icon: Search }];
}
