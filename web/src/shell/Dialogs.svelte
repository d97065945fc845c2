<!-- @component The dialogs that any page can open, and the commands that open them. -->
<script lang="ts">
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import Palette from "../palette/Palette.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import AddProjectDialog from "./AddProjectDialog.svelte";
  import NewSessionDialog from "./NewSessionDialog.svelte";
  import { outline } from "./outline.svelte";

  const FORMS = ["session", "design", "task", "plan", "project"] as const;

  const onclose = () => (view.dialog = null);
  const online = () => deck.online;
  const start = (name: (typeof FORMS)[number]) => () => {
    view.dialog = { name, project: outline.project?.id ?? outline.sessions[0]?.project ?? null };
  };

  offer("palette.open", () => ([view.dialog, view.drawer] = [{ name: "palette" }, false]));
  offer("session.new", start("session"), online);
  offer("task.new", start("task"), online);
  offer("design.new", start("design"), online);
  offer("plan.open", start("plan"), online);
  offer("project.add", start("project"), online);
  offer("github.issue", () => (view.dialog = { name: "issue" }), online);

  $effect(() => {
    // A form that was asked for on another host's page.
    const [name, { route }] = [FORMS.find((form) => form === view.query.get("new")), view];
    if (!name || route.page !== "home" || !deck.loaded) return;
    view.dialog = { name, project: route.project };
    view.replace(route.project ? `/?project=${route.project}` : "/");
  });
</script>

{#if view.dialog?.name === "session" || view.dialog?.name === "design"}
  <NewSessionDialog preselected={view.dialog.project} design={view.dialog.name === "design"} />
{:else if view.dialog?.name === "plan"}
  <Lazy
    load={() => import("../plans/OpenDialog.svelte")}
    props={{ preselected: view.dialog.project, onclose }}
    what="the plan's form"
    modal
  />
{:else if view.dialog?.name === "approve"}
  <Lazy
    load={() => import("../plans/ApproveDialog.svelte")}
    props={{ id: view.dialog.plan, onclose }}
    what="the approval"
    modal
  />
{:else if view.dialog?.name === "exec"}
  <Lazy
    load={() => import("../plans/ExecDialog.svelte")}
    props={{ ...view.dialog, onclose }}
    what="the task's start"
    modal
  />
{:else if view.dialog?.name === "task"}
  <Lazy
    load={() => import("../tasks/NewTaskDialog.svelte")}
    props={{ preselected: view.dialog.project }}
    what="the task's form"
    modal
    {onclose}
  />
{:else if view.dialog?.name === "issue"}
  <Lazy
    load={() => import("../github/NewIssueDialog.svelte")}
    props={{ suggested: view.dialog.repository, onclose }}
    what="the issue's form"
    modal
  />
{:else if view.dialog?.name === "work"}
  <Lazy load={() => import("../work/WorkOnThis.svelte")} props={{ ...view.dialog, onclose }} what="the form" modal />
{:else if view.dialog?.name === "project"}
  <AddProjectDialog />
{:else if view.dialog?.name === "palette"}
  <Palette />
{/if}
