// An agent's form as it is drawn and filled in. Whether an answer fits is for the daemon to say.
import type { FieldChoice, FormField } from "../lib/api/types";
import { localTime } from "../lib/text/format";

/** By field id: the ids that are chosen, or one text as it is typed. */
export type Filling = Record<string, string[]>;
type Value = NonNullable<FormField["value"]>;

export interface Group {
  field: FormField;
  /** A text in which to answer in other words than the field's choices. */
  other?: FormField;
}

const YES_OR_NO = [
  { id: "true", label: "Yes", description: "" },
  { id: "false", label: "No", description: "" },
];

export function choicesOf(field: FormField): FieldChoice[] {
  return field.kind === "boolean" ? YES_OR_NO : field.choices;
}

/** An optional text that follows a field of choices, and is named after it, belongs to it. */
export function groupsOf(fields: FormField[]): Group[] {
  const belongs = (next?: FormField, field?: FormField) =>
    Boolean(
      field?.choices.length &&
      next?.kind === "text" &&
      !next.required &&
      !next.format &&
      next.id.startsWith(`${field.id}_`),
    );
  return fields.flatMap((field, index) =>
    belongs(field, fields[index - 1])
      ? []
      : [{ field, other: belongs(fields[index + 1], field) ? fields[index + 1] : undefined }],
  );
}

export function defaultsOf(fields: FormField[]): Filling {
  const shown = ({ value, format }: FormField): string[] => {
    if (value === null || Array.isArray(value)) return [...(value ?? [])];
    return [format === "date-time" ? localTime(new Date(String(value))) : String(value)];
  };
  return Object.fromEntries(fields.map((field) => [field.id, shown(field)]));
}

export function withChoice(field: FormField, chosen: string[], id: string): string[] {
  if (field.kind !== "many") return [id];
  return field.choices.map(({ id }) => id).filter((other) => chosen.includes(other) !== (other === id));
}

export function valuesOf(fields: FormField[], filling: Filling): Record<string, Value> {
  const given = fields.filter(({ id }) => filling[id]?.some((text) => text.trim()));
  return Object.fromEntries(given.map((field) => [field.id, valueOf(field, filling[field.id] ?? [])]));
}

function valueOf({ kind, format }: FormField, texts: string[]): Value {
  const [text = ""] = texts;
  if (kind === "many") return texts;
  if (kind === "boolean") return text === "true";
  // What is not a number, or would be rounded to another, goes as it is typed and is refused.
  if (kind === "number") return Number.isFinite(Number(text)) ? Number(text) : text;
  if (kind === "integer") return Number.isSafeInteger(Number(text)) ? Number(text) : text;
  if (format === "date-time") return new Date(text).toJSON() ?? text;
  return format ? text.trim() : text;
}

export function boundsOf({ kind, minimum, maximum }: FormField): string {
  if (minimum === null && maximum === null) return kind === "many" ? "choose any" : "";
  const range =
    minimum === null ? `at most ${maximum}` : maximum === null ? `at least ${minimum}` : `${minimum} to ${maximum}`;
  return kind === "many" ? `choose ${range}` : kind === "text" ? `${range} characters` : range;
}
