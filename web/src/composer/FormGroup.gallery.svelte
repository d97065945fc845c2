<script lang="ts">
  import type { FormField } from "../lib/api/types";
  import FormGroup from "./FormGroup.svelte";
  import { defaultsOf, groupsOf } from "./forms";

  const plain = {
    description: "",
    required: false,
    choices: [],
    minimum: null,
    maximum: null,
    format: null,
    value: null,
  };
  const choices = [
    { id: "0", label: "SQLite", description: "One file, and no server to run" },
    { id: "1", label: "Postgres", description: "For many writers at once" },
  ];
  const fields: FormField[] = [
    { ...plain, id: "store", label: "Storage", kind: "one", description: "Which one should the cache use?", choices },
    { ...plain, id: "store_own", label: "Other", kind: "text", description: "Type your own answer" },
    { ...plain, id: "count", label: "Copies", kind: "integer", required: true, minimum: 1, maximum: 9, value: 3 },
  ];
  let filling = $state(defaultsOf(fields));
</script>

{#each groupsOf(fields) as group (group.field.id)}
  <FormGroup {group} {filling} numbered onfill={(id, texts) => (filling[id] = texts)} onfocusin={() => {}} />
{/each}
