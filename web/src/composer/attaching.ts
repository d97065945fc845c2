// Getting the user's files into a draft.
import { failed } from "../lib/api/problems";
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import type { Draft } from "../lib/state/drafts.svelte";

const MENTION = "If it is in the session's folder, mention it with @ instead.";

/** Files past a limit are refused together, before any of them is read. */
export async function attach(draft: Draft, files: File[]): Promise<void> {
  const total = draft.content.attachments.length + draft.arriving.length + files.length;
  if (total > MAX_ATTACHMENTS) {
    throw failed(
      `A prompt takes up to ${MAX_ATTACHMENTS} files, and this would make ${total}.`,
      "Nothing was attached.",
    );
  }
  const large = files.find(({ size }) => size > MAX_ATTACHMENT_BYTES);
  if (large) {
    throw failed(
      `${large.name} is larger than ${MAX_ATTACHMENT_BYTES / 2 ** 20} MiB.`,
      `Nothing was attached. ${MENTION}`,
    );
  }
  draft.arriving = [...draft.arriving, ...files.map(({ name }) => name)];
  const errors = [];
  for (const file of files) {
    try {
      const added = await deck.call("attachments/add", {
        id: draft.session,
        name: file.name,
        data: await base64(file),
      });
      draft.update({ attachments: [...draft.content.attachments.filter(({ id }) => id !== added.id), added] });
    } catch (error) {
      errors.push(error);
    }
    draft.arriving = draft.arriving.toSpliced(draft.arriving.indexOf(file.name), 1);
  }
  if (errors.length) throw errors[0];
}

/** An office program copies a picture of the text along with the text, and the text is what is meant. */
export function pastedFiles({ clipboardData: data }: ClipboardEvent): File[] {
  return !data || (data.types.includes("text/plain") && data.types.includes("text/html")) ? [] : [...data.files];
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(failed(`${file.name} cannot be read, or is a folder.`, MENTION));
    reader.readAsDataURL(file);
  });
}
