// Keeps a session's layout through a reload: what is in front in the address, and the other tabs with the browser's tab.
import { untrack } from "svelte";
import { ofHost } from "../lib/state/host";
import { view } from "../lib/state/view.svelte";
import type { Desk } from "../session/desk.svelte";
import { placeOf, searchOf } from "./address";

/** What was in front when the user left each session for another page. */
const left: Record<string, string> = {};

/** Called while the session's screen is set up. */
export function rememberLayout(desk: Desk): void {
  const { layout } = desk;
  const path = untrack(() => view.path);
  const key = ofHost(`splashdeck.private.tabs.${path}`);
  let written = location.search;

  function arrive(search = location.search) {
    const place = placeOf(search);
    layout.arrive(place);
    desk.scope = place.scope ?? desk.scope;
  }

  layout.tabs = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  // On a narrow screen that would hide the conversation, which is what the user came for.
  arrive(location.search || (layout.roomy ? left[path] : ""));

  $effect(() => {
    if (view.path !== path) return;
    // A link, or Back, may have changed the address.
    if (view.search !== written) untrack(arrive);
    const place = { ...layout.place, scope: desk.scope === "branch" ? undefined : desk.scope };
    written = searchOf({ ...place, sought: layout.sought });
    left[path] = searchOf(place);
    if (location.search !== written) view.replace(path + written);
  });

  $effect(() => {
    if (layout.tabs.length) sessionStorage.setItem(key, JSON.stringify(layout.tabs));
    else sessionStorage.removeItem(key);
  });
}
