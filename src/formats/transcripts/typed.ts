// Agents put their own context into turns that have the user's role. These functions take it out again.

/** Spans that can share a turn with the person's words. */
const CONTEXT_TAGS = [
  'system-reminder',
  'system_reminder',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'user-prompt-submit-hook',
  'local-command-caveat',
  'environment_context',
  'user_instructions',
  'turn_aborted',
];

/** A turn that opens with one of these holds the output of a command or of another agent, to its very end. */
const OUTPUT_TAGS = [
  'bash-stdout',
  'bash-stderr',
  'task-notification',
  'bash-notification',
  'teammate-message',
  'subagent_notification',
  'user_shell_command',
];

/** The name of the tag that a text opens with. */
export const openingTag = (text: string): string => /^\s*<([A-Za-z][\w-]{0,60})[\s>]/.exec(text)?.[1] ?? '';

/** Whether a text opens with a tag and ends by closing one, as injected context of any name does. */
export const isAllMarkup = (text: string): boolean =>
  openingTag(text) !== '' && /<\/[\w-]+>$/.test(text.trimEnd().slice(-80));

export const isOutput = (text: string): boolean => OUTPUT_TAGS.includes(openingTag(text));

/** What a tag holds, up to the closing that pairs with it. Null when it does not open. */
export function inside(text: string, tag: string): string | null {
  const start = text.indexOf(`<${tag}>`);
  if (start < 0) return null;
  const rest = text.slice(start + tag.length + 2);
  let depth = 1;
  let end = rest.length;
  for (const { 0: mark, index } of rest.matchAll(new RegExp(`</?${tag}>`, 'g'))) {
    depth += mark[1] === '/' ? -1 : 1;
    if (mark[1] === '/') end = index;
    if (depth === 0) break;
  }
  return rest.slice(0, end);
}

/**
 * Removes each span of a tag. A span quotes files and pages, which may hold its closing tag, so it runs to the last
 * closing before the next span. One that never closes runs to the end, unless it is only named within a sentence.
 */
export function withoutSpans(text: string, tag: string): string {
  const kept: string[] = [];
  let depth = 0;
  let from = 0;
  let openedAt = 0;
  for (const { 0: mark, index } of text.matchAll(new RegExp(`</?${tag}(?: [^<>]{0,200})?>`, 'g'))) {
    if (mark[1] !== '/') {
      const isNamed = text[index - 1] === '`';
      if (!isNamed && depth++ === 0) openedAt = index;
    } else if (depth > 0 || from > 0) {
      if (depth === 1) kept.push(text.slice(from, openedAt));
      if (depth <= 1) from = index + mark.length;
      depth = Math.max(0, depth - 1);
    }
  }
  const before = text.slice(from, openedAt);
  const runsOn = depth > 0 && (before.trim() === '' || before.endsWith('\n') || text.includes(`</${tag}>`, openedAt));
  return kept.join('') + (runsOn ? before : text.slice(from));
}

export const withoutContext = (text: string): string =>
  (text.includes('<') ? CONTEXT_TAGS.reduce(withoutSpans, text) : text).trim();
