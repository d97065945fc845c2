<script lang="ts">
  import source from "./tokens.css?raw";

  const root = source.slice(0, source.indexOf("}"));
  const tokens = Array.from(root.matchAll(/(--[\w-]+): ([^;]+);/g), ([, name = "", value = ""]) => ({ name, value }));
  const isColour = ({ value }: { value: string }) => value.startsWith("light-dark");
  const INKS = ["ink", "ink-soft", "ink-faint", "accent", "good", "warn", "bad"];
  const CODE = ["code-keyword", "code-string", "code-number", "code-name"];
  // Every pair is drawn, so that an accessibility check of this page holds their contrast.
  const GROUNDS = [
    ["page"],
    ["sunken"],
    ["raised"],
    ["well"],
    ["added"],
    ["removed"],
    ["sunken", "selected"],
    ["raised", "selected"],
  ];
</script>

<h3>Colours</h3>
<ul class="plain-list swatches">
  {#each tokens.filter(isColour) as { name } (name)}
    <li class="row"><span class="swatch" style:background="var({name})"></span><code>{name}</code></li>
  {/each}
</ul>

<h3>Text on each ground</h3>
<div class="frame">
  {#each GROUNDS as [ground, wash], index (index)}
    <div style:background="var(--{ground})">
      <p class="row pairs" style:background={wash && `var(--${wash})`}>
        <strong>{wash ? `${wash} on ${ground}` : ground}</strong>
        {#each [...INKS, ...CODE] as ink (ink)}<span style:color="var(--{ink})">{ink.replace("code-", "")}</span>{/each}
      </p>
    </div>
  {/each}
</div>

<h3>Type, shape and size</h3>
<dl>
  {#each tokens.filter((token) => !isColour(token)) as { name, value } (name)}
    <dt class="mono">{name}</dt>
    <dd class="note">{value}</dd>
  {/each}
</dl>

<style>
  .swatches {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(10rem, 1fr));
    gap: 0.5rem;
  }
  .swatch {
    width: 1.5rem;
    height: 1.5rem;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
  }
  .pairs {
    flex-wrap: wrap;
    gap: 0 0.5rem;
    padding: 0.5rem 0.75rem;
    font-size: var(--text-small);
    strong {
      width: 100%;
    }
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 0.25rem 1rem;
  }
</style>
