import type { ZodType } from 'zod';
import { toStorable } from '../domain/text.js';

/** `fault` completes the sentence "The answer ...", and holds none of the answer's words. */
export type Reading<Answer> = { answer: Answer } | { fault: string };

/** Finds the answer among prose and fences. Of several valid objects in one text the last counts: drafts come first. */
export function readAnswer<Answer>(texts: readonly string[], schema: ZodType<Answer>): Reading<Answer> {
  let fault: string | undefined;
  for (const candidate of texts.flatMap((text) => objectsIn(text).reverse())) {
    const value = parseJson(candidate);
    if (value === undefined) continue;
    const parsed = schema.safeParse(value);
    if (parsed.success) return { answer: parsed.data };
    fault ??= `had a missing or wrong value at "${parsed.error.issues[0]?.path.join('.')}"`;
  }
  return { fault: fault ?? (texts.length === 0 ? 'was empty' : 'was not JSON') };
}

/** The outermost `{...}` spans. One that never closes is cut off, and so is all that came before it: maybe a draft. */
function objectsIn(text: string): string[] {
  const spans: string[] = [];
  const opening = /\{\s*"/g;
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    const end = endOfObject(text, start.index);
    if (end === null) return [];
    spans.push(text.slice(start.index, end));
    opening.lastIndex = end;
  }
  return spans;
}

function endOfObject(text: string, start: number): number | null {
  let depth = 0;
  let isInString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return null;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text, (_, value) => (typeof value === 'string' ? toStorable(value) : value));
  } catch {
    return undefined;
  }
}
