// Keeps a session's layout through a reload: what is in front in the address, and the other tabs with the browser's tab.
import { untrack } from "svelte";
import { view } from "../lib/state/view.svelte";
import type { Desk } from "../session/desk.svelte";
import { placeOf, searchOf } from "./address";

/** Called while the session's screen is set up. */
export function rememberLayout(desk: Desk): void {
  const { layout } = desk;
  const path = location.pathname;
  const key = `splashdeck.private.tabs.${path}`;
  let route = view.route;

  function arrive() {
    const place = placeOf(location.search);
    layout.arrive(place);
    desk.scope = place.scope ?? desk.scope;
  }

  layout.tabs = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  arrive();

  $effect(() => {
    if (view.route !== route && location.pathname === path) untrack(arrive);
    route = view.route;
    const search = searchOf({ ...layout.place, scope: desk.scope === "branch" ? undefined : desk.scope });
    if (location.pathname === path && location.search !== search) history.replaceState(history.state, "", path + search);
  });

  $effect(() => {
    if (layout.tabs.length) sessionStorage.setItem(key, JSON.stringify(layout.tabs));
    else sessionStorage.removeItem(key);
  });
}
