import { homedir } from 'node:os';
import { sep } from 'node:path';
import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
/** Makes text printable, and colours it where colour is wanted. */
export type Paint = (style: Style | null, text: string) => string;

export interface ProgressBar {
  show(label: string, done: number, total: number): void;
  clear(): void;
}

/** What a terminal would obey, and what would reorder or hide text from a reviewer. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u2028-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]/gu;
const CLEAR_LINE = '\r\u001B[K';
const BAR_WIDTH = 24;

const escaped = (character: string): string =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/** Spells out control characters. The spelling is JSON's, so serialised JSON keeps its value. */
export const printable = (text: string): string => text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, escaped);

export function paintFor(stream: { isTTY?: boolean }, env: NodeJS.ProcessEnv = process.env): Paint {
  const wanted = env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : stream.isTTY && env.TERM !== 'dumb';
  const coloured = wanted && !env.NO_COLOR;
  return (style, text) =>
    coloured && style ? styleText(style, printable(text), { validateStream: false }) : printable(text);
}

const isInteractive = (): boolean => process.stderr.isTTY === true && process.env.TERM !== 'dumb';

/** Draws on standard error, and only where that is a terminal. */
export function startProgress(): ProgressBar {
  const draw = (line: string): void => {
    if (isInteractive()) process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  };
  return {
    show(label, done, total) {
      const filled = Math.round(BAR_WIDTH * Math.min(1, done / Math.max(1, total)));
      const bar = ` ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}`;
      draw(printable(label) + (total > 0 ? bar : '…'));
    },
    clear: () => draw(''),
  };
}

/** Commentary goes to standard error, which leaves standard output to the result. */
export function tell(text: string, style: Style | null = null): void {
  process.stderr.write(`${isInteractive() ? CLEAR_LINE : ''}${paintFor(process.stderr)(style, text)}\n`);
}

export const warn = (text: string): void => tell(`warning: ${text}`, 'yellow');

export const jsonText = (value: unknown): string => `${printable(JSON.stringify(value, null, 2))}\n`;

export const shortPath = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
