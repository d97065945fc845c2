<!-- @component One line across the top of the page, with a button. -->
<script lang="ts">
  import type { Component, Snippet } from "svelte";
  import type { Tone } from "../lib/status";

  interface Props {
    icon: Component;
    tone: Tone;
    title: string;
    children: Snippet;
    action: Snippet;
  }

  let { icon: Icon, tone, title, children, action }: Props = $props();
</script>

<div class="row" data-tone={tone}>
  <span class="row toned"><Icon /></span>
  <p class="grow" role="status"><strong class="toned">{title}</strong> {@render children()}</p>
  {@render action()}
</div>

<style>
  div {
    flex: none;
    padding: 0.3125rem 0.75rem 0.3125rem 1rem;
    border-bottom: 1px solid var(--tone-line);
    background: var(--tone-wash);
  }
  span {
    flex: none;
  }
  p {
    overflow-wrap: anywhere;
  }
  strong {
    margin-right: 0.25rem;
  }
</style>
