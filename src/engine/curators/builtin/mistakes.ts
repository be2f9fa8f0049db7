import { clip, compareText } from '../../../domain/text.js';
import type { Lesson, ProposedClaim, Reflection, Turn } from '../curator.js';
import { bucketed } from './scope.js';

/** How many calls after a failure may hold its fix. */
const REACH = 4;
const LONGEST_COMMAND = 200;
const ERROR_NAME =
  /\b(?:[A-Z][A-Za-z]{2,40}(?:Error|Exception)|E(?!RR)[A-Z]{4,12}(?=:)|command not found|permission denied)\b/;
const ONLY_LOOKS = /^(?:ls|cat|head|tail|grep|rg|find|pwd|echo|which|sleep|sed -n|git (?:status|diff|log|show))\b/;
/** What these are given is a file or a query, and no command that could be run another way. */
const FILE_TOOL = /edit|write|patch|read|view|glob|grep|search|fetch|list/i;
const LESSON = /`([^`]+)` fails(?: with [\w ]+)?; (?:`([^`]+)` works|it works after `([^`]+)`)/;

interface Call {
  turn: number;
  tool: string | undefined;
  command: string;
  /** What came back; undefined when the transcript does not show it. */
  outcome: Turn | undefined;
}

const wordsIn = (command: string): string[] => command.split(/\s+/);
const isShort = ({ command }: Call): boolean => command.length <= LONGEST_COMMAND && /^[^`\n{]+$/.test(command);
const worked = (call: Call): boolean => call.outcome?.role === 'result';

/** The same task, done another way: the program or most of its arguments stay, and little is new. */
function isVariant(failed: string, other: string): boolean {
  const [before, after] = [wordsIn(failed), wordsIn(other)];
  const kept = before.filter((word) => after.includes(word)).length;
  if (kept === before.length) return after.length > kept;
  const sameProgram = before[0] === after[0];
  if (!sameProgram) return kept > 0 ? kept >= before.length - 1 : other.startsWith(failed);
  // "git pull", then "git status", is looking around; a changed argument alone is another task.
  const options = (words: string[]): string => words.filter((word) => word.startsWith('-')).join();
  const sameTask = before[1] === after[1] || before[1]?.startsWith('-');
  return Boolean(sameTask) && kept * 2 >= before.length && options(before) !== options(after);
}

function fixOf(failure: Call, later: Call[]): { call: Call; wording: string } | null {
  const again = later.findIndex((call) => call.command === failure.command && worked(call));
  const [only] = later;
  const tried = later.slice(0, again < 0 ? undefined : again);
  // Once another tool has changed something, the command may not have been at fault.
  const changed = tried.findIndex((call) => call.tool !== failure.tool && /edit|write|patch/i.test(call.tool ?? ''));
  const variant = tried
    .slice(0, changed < 0 ? undefined : changed)
    .find(
      (call) => call.tool === failure.tool && worked(call) && isShort(call) && isVariant(failure.command, call.command),
    );
  if (variant) return { call: variant, wording: `\`${variant.command}\` works` };
  const prepared =
    again === 1 &&
    only &&
    only.tool === failure.tool &&
    worked(only) &&
    isShort(only) &&
    !ONLY_LOOKS.test(only.command);
  return prepared ? { call: only, wording: `it works after \`${only.command}\`` } : null;
}

/** Commands that failed and then worked in another form. Of the error only its name is kept: its words are untrusted. */
export function mistakesIn(turns: Turn[]): ProposedClaim[] {
  const calls = turns.flatMap(({ role, tool, text }, turn): Call[] =>
    role === 'call' ? [{ turn, tool, command: text.trim(), outcome: turns[turn + 1] }] : [],
  );
  return calls.flatMap((failure, at): ProposedClaim[] => {
    const error = failure.outcome?.role === 'error' ? failure.outcome.text.trim() : '';
    const fix =
      error &&
      isShort(failure) &&
      !FILE_TOOL.test(failure.tool ?? '') &&
      !ONLY_LOOKS.test(failure.command) &&
      fixOf(failure, calls.slice(at + 1, at + 1 + REACH));
    if (!fix) return [];
    const name = ERROR_NAME.exec(error)?.[0];
    return [
      {
        kind: 'mistake',
        text: `\`${failure.command}\` fails${name ? ` with ${name}` : ''}; ${fix.wording}.`,
        turn: fix.call.turn,
        quote: fix.call.command,
        also: { turn: failure.turn + 1, quote: name ?? error.slice(0, 80).split('\n', 1)[0] ?? '' },
      },
    ];
  });
}

/** Equal for the same correction of the same program, whatever files it was run on. */
function correctionOf(text: string): string[] {
  const [, failed, variant, preparation] = LESSON.exec(text) ?? [];
  if (!failed) return [];
  const [before, after] = [wordsIn(failed), wordsIn(variant ?? `${preparation} && ${failed}`)];
  const [removed, added] = [
    before.filter((word) => !after.includes(word)),
    after.filter((word) => !before.includes(word)),
  ];
  return [JSON.stringify([before[0], removed, added])];
}

export function lessonsOf({ sightings, insights }: Reflection): Lesson[] {
  const known = bucketed(insights, ({ text }) => correctionOf(text));
  const mistakes = sightings.filter(({ kind }) => kind === 'mistake');
  return [...bucketed(mistakes, ({ text }) => correctionOf(text))].flatMap(([correction, seen]) => {
    const insight = known.get(correction)?.[0];
    if (!insight && new Set(seen.map(({ session }) => session)).size < 2) return [];
    const [text = ''] = seen.map((sighting) => sighting.text).sort((a, b) => a.length - b.length || compareText(a, b));
    const ids = [...seen, ...(insight ? [insight] : [])].map(({ id }) => id);
    return [{ title: `Running ${clip(LESSON.exec(text)?.[1] ?? '', 50)}`, text, ids }];
  });
}
