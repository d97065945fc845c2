<script lang="ts">
  import Markdown from "./Markdown.svelte";

  const text = `## The parser keeps its tail

The last field was **dropped** in \`src/parse.py:41\` when a line had no newline.

- [x] Keep the unread tail in \`buffer\`
- [ ] Reject a record that is too long

| Case | Before | After |
|---|---|--:|
| Empty file | Error | 0 |
| No last newline | 2 | 3 |

\`\`\`python
def fields(line: str) -> list[str]:
    return line.rstrip().split(",")  # keeps the tail
\`\`\`

\`\`\`mermaid
flowchart LR
  Read --> Split -->|whole| Record
  Split -->|cut short| Buffer --> Read
\`\`\``;
</script>

<Markdown {text} />
