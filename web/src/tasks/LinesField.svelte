<!-- @component Commands or patterns, one on each line. -->
<script lang="ts">
  interface Props {
    label: string;
    hint: string;
    placeholder?: string;
    value: string;
  }

  let { label, hint, placeholder, value = $bindable() }: Props = $props();
</script>

<label class="stack">
  <span class="label">{label} <span class="faint">· {hint}</span></span>
  <textarea class="field growing mono" rows="2" spellcheck="false" autocapitalize="off" {placeholder} bind:value
  ></textarea>
</label>

<style>
  label {
    gap: 0.25rem;
  }
  textarea {
    max-height: 7rem;
  }
</style>
