<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import type { Listing } from "../lib/api/types";
  import type { Tab } from "../panel/address";
  import CodeLines from "./CodeLines.svelte";
  import FileTree from "./FileTree.svelte";
  import { rowsOf } from "./tree";

  const CODE = "def total(cart):\n    # Prices are in cents.\n    return sum(item.price for item in cart)";
  const entry = (name: string, folder = false) => ({ name, folder, link: false, ignored: name === "dist" });
  const LISTINGS = new Map<string, Listing>([
    ["", { entries: [entry("dist", true), entry("src", true), entry("two\nlines.txt")], clipped: false }],
    ["dist", { entries: [], clipped: false }],
    ["src", { entries: [entry("cart.py"), entry("prices.py")], clipped: true }],
  ]);
  const MARKS = new Map([
    ["src/cart.py", "modified"],
    ["src/prices.py", "added"],
  ] as const);

  const unfolded = new SvelteSet(["src"]);
  let active = $state("src/cart.py");
  let tab = $state.raw<Tab>({ kind: "file", path: "cart.py" });
</script>

<h3>File tree</h3>
<div class="frame">
  <FileTree
    rows={rowsOf(LISTINGS, unfolded, [])}
    marks={MARKS}
    bind:active
    onactivate={({ path }) => unfolded.delete(path) || unfolded.add(path)}
  />
</div>

<h3>A file's lines</h3>
<div class="frame">
  <CodeLines path="cart.py" text={CODE} lines={CODE.split("\n")} {tab} onmark={(marked) => (tab = marked)} />
</div>

<style>
  div {
    display: flex;
    flex-direction: column;
    height: 11rem;
    padding-top: 0.5rem;
  }
</style>
