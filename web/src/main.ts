import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/prose.css";
import "./styles/code.css";
import { mount } from "svelte";
import { followSignOut, takeKey } from "./lib/api/auth";
import { guardComposition } from "./lib/keys/composition";
import { deck, near } from "./lib/state/deck.svelte";
import { theme } from "./lib/state/theme.svelte";
import Login from "./shell/Login.svelte";
import { machines } from "./shell/machines.svelte";
import { fitAboveKeyboard } from "./shell/screen";
import Workbench from "./shell/Workbench.svelte";

const signingIn = location.pathname === "/login";
takeKey();
// First, so that the connection opens while the page is built.
if (!signingIn) {
  for (const each of new Set([deck, near])) each.connect();
  machines.follow();
  followSignOut();
}
theme.apply();
guardComposition();
fitAboveKeyboard();
const draw = () => mount(signingIn ? Login : Workbench, { target: document.body });
if (!signingIn && machines.expected) void machines.settled().then(draw);
else draw();
