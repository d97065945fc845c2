// What this tab shows: its address, and what is open on top of it.
import { untrack } from "svelte";
import { MediaQuery } from "svelte/reactivity";
import type { Session } from "../api/types";
import { HERE, HOST, hostOf, strays } from "./host";
import { routeOf } from "./routes";
import { Stored } from "./stored.svelte";

type Dialog =
  | { name: "session" | "design" | "task" | "plan"; project: string | null }
  | { name: "project" | "palette" }
  | { name: "issue"; repository?: string }
  | { name: "work"; repository: string; number: number }
  | { name: "approve"; plan: string }
  | { name: "exec"; session: Session; request: string; onstarted: () => void };

const place = () => ({ pathname: location.pathname.slice(HERE.length) || "/", search: location.search });

class View {
  route = $state.raw(routeOf(place()));
  /** Within its host, as are the paths that `go` and `replace` take. */
  path = $state(place().pathname);
  /** The address from its question mark on. A page stays mounted while only this changes. */
  search = $state(location.search);
  readonly query = $derived(new URLSearchParams(this.search));
  dialog = $state.raw<Dialog | null>(null);
  /** Whether the sidebar is out, on a screen too narrow to hold it always. */
  drawer = $state(false);
  readonly narrow = new MediaQuery("(width < 48rem)");
  readonly collapsed = new Stored("sidebar-collapsed", false);

  /** Whether the sidebar stands beside the page. */
  get docked(): boolean {
    return !this.narrow.current && !this.collapsed.value;
  }

  go(path: string, base = HERE): void {
    const address = base + path;
    if (strays(address)) return;
    if (hostOf(address) !== HOST) return location.assign(address);
    if (address !== location.pathname + location.search) history.pushState(null, "", address);
    this.arrive();
  }

  /** Changes the address without a step for Back to undo, and leaves open what is open. */
  replace(path: string): void {
    if (!strays(HERE + path)) history.replaceState(null, "", HERE + path);
    this.#read();
  }

  #read(): void {
    const route = routeOf(place());
    if (JSON.stringify(route) !== untrack(() => JSON.stringify(this.route))) this.route = route;
    this.path = place().pathname;
    this.search = location.search;
  }

  arrive = (): void => {
    this.#read();
    this.dialog = null;
    this.drawer = false;
  };

  /** Follows a plain click on a link to one of our pages without loading the page again. */
  follow = (event: MouseEvent): void => {
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || link.target || link.hasAttribute("download") || link.origin !== location.origin) return;
    event.preventDefault();
    if (!strays(link.getAttribute("href") ?? "")) this.go(link.pathname + link.search, "");
  };
}

export const view = new View();
