// Reads the curator's prompts back into data, as a model would.

export interface SeenTurn {
  turn: number;
  role: string;
  text: string;
}

export interface SeenStatement {
  id: string;
  text: string;
  isKept: boolean;
  /** Null for a claim. */
  path: string | null;
  section: string;
}

export interface SeenSighting {
  id: string;
  /** Null for a stored insight. */
  session: number | null;
  text: string;
}

/** The label and the first JSON string of each line. */
const linesOf = (prompt: string) =>
  prompt.split('\n').map((line) => {
    const start = line.indexOf('"');
    if (start < 0) return { words: line.split(' '), text: '' };
    let end = start + 1;
    while (end < line.length && line[end] !== '"') end += line[end] === '\\' ? 2 : 1;
    return { words: line.slice(0, start).trim().split(' '), text: JSON.parse(line.slice(start, end + 1)) as string };
  });

export function readSessions(prompt: string): SeenTurn[][] {
  const sessions: SeenTurn[][] = [];
  for (const { words, text } of linesOf(prompt)) {
    if (words[0] === 'session') sessions.push([]);
    else if (/^\d+$/.test(words[0])) sessions.at(-1)?.push({ turn: Number(words[0]), role: words[1], text });
  }
  return sessions;
}

export function readStatements(prompt: string): SeenStatement[] {
  let path = '';
  let section = '';
  return linesOf(prompt).flatMap(({ words: [id, ...labels], text }) => {
    if (id === 'file') [path, section] = [text, ''];
    if (id === 'section') section = text;
    if (!/^[nc]\d+$/.test(id)) return [];
    const isNote = id.startsWith('n');
    return { id, text, isKept: labels.includes('kept'), path: isNote ? path : null, section: isNote ? section : '' };
  });
}

export const readSightings = (prompt: string): SeenSighting[] =>
  linesOf(prompt)
    .filter(({ words }) => /^[si]\d+$/.test(words[0]))
    .map(({ words, text }) => ({ id: words[0], session: words[2] ? Number(words[2]) : null, text }));
