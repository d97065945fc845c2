/** What to do here in place of each command. The first that fits is taken. */
const WAYS: [command: RegExp, words: string][] = [
  [/^verify /, "press Verify"],
  [/^apply .*--accept-suspect/, "press Land anyway"],
  [/^apply .*--resolve/, "press Send back"],
  [/^(apply|undo) .*--no-verify/, "choose Skip hooks"],
  [/^apply /, "press Land"],
  [/^undo /, "undo that landing"],
  [/^resume /, "press Resume"],
  [/^plans approve /, "press Approve"],
  [/^plans revise /, "press Revise"],
  [/^plans critique /, "press Critique"],
  [/^plans show /, "open the plan"],
  [/^pr open /, "open its pull request"],
  [/^diff /, "open its diff"],
  [/^cancel /, "stop it"],
  [/^explain /, "open the task's story"],
  [/^status /, "look at its verdict"],
  [/^(status|sessions list|plans list)$/, "look for it in the sidebar"],
  [/^sessions restore /, "press Restore"],
  [/^sessions handoff /, "hand off or resume"],
  [/^sessions disconnect /, "disconnect it first"],
  [/^(providers|models) /, "see the providers in Settings"],
  [/^agents$/, "see the agents in Settings"],
];

/** A host words its hints for its own shell. Typed here, they would act on this machine. */
export function withHost(hint: string, host: string): string {
  if (!host) return hint;
  return hint
    .replace(/\b([Rr]un): (?!splashdeck (?!stop))([^`\n]+)$/gm, `$1 on ${host}: \`$2\``)
    .replace(/(?<![\w/.-])splashdeck (?!--host|hosts |stop|update|setup|serve|web)(?=[a-z-])/g, `$&--host ${host} `);
}

/** `stop` takes no `--host`, and this machine's daemon advises it too. So only the receiver can say which is meant. */
export const stopOn = (hint: string, host: string): string =>
  host && hint.includes("`splashdeck stop`") ? `On ${host}: ${hint}` : hint;

/** The core ends a hint with a command for the terminal. Here a button does the same. */
export function withButtons(hint: string): string {
  return hint
    .replace(", with --agent ID, or with", ", by ticking it, or with")
    .replace(/([Rr])un: splashdeck ([^\n]*)$/gm, (whole, initial: string, command: string) => {
      const words = WAYS.find(([pattern]) => pattern.test(command))?.[1];
      return words ? `${initial === "R" ? words.charAt(0).toUpperCase() + words.slice(1) : words}.` : whole;
    });
}
