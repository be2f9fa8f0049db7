import { counted, toStorable } from '../../domain/text.js';

export interface Problems {
  /** Notes that something is wrong with a line. `kind` gathers like problems, so that a ruined file gives a short list. */
  add(kind: string, line: number, sentence: string): void;
  list(): string[];
}

const NAMED_PER_KIND = 3;

export function createProblems(): Problems {
  const kinds = new Map<string, { count: number; named: string[] }>();
  return {
    add(kind, line, sentence) {
      const entry = kinds.get(kind) ?? { count: 0, named: [] };
      kinds.set(kind, entry);
      if (entry.count++ < NAMED_PER_KIND) entry.named.push(toStorable(`Line ${line} ${sentence}.`));
    },
    list: () =>
      [...kinds].flatMap(([kind, { count, named }]) =>
        count > named.length ? [...named, `${counted(count - named.length, 'more line')} ${kind}.`] : named,
      ),
  };
}
