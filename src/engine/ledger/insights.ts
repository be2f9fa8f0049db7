import { counted } from '../../domain/text.js';
import { coverage } from '../guards/edits.js';
import { labelOf } from '../guards/labels.js';
import type { Rule } from '../guards/rules.js';
import { maskSecrets } from '../guards/secrets.js';
import { sharedWords, tellingWordsOf, unsourcedSpecific } from '../guards/specifics.js';
import { readsAsInjection, readsAsRule } from '../language/cues.js';
import { clausesOf } from '../language/sentences.js';
import { wordNeighbours } from '../neighbours.js';
import type { Pace } from '../pace.js';
import { byTimeSaid } from '../stages/findings.js';
import { lessonIn, type Pattern } from '../stages/reflect.js';
import { asNoteText, type Claim, lowestOrigin, type StoredNote } from '../statements.js';
import type { Books } from './draft-changes.js';
import type { Entry } from './ledger.js';
import { slugOf } from './placement.js';

interface Insight {
  title: string;
  text: string;
  sightings: Claim[];
  stored: StoredNote | undefined;
}

const DAY = /\d{4}-\d{2}-\d{2}/g;

/** One lesson may come back from several batches. */
function joinLessons(patterns: readonly Pattern[], stored: readonly StoredNote[]): Insight[] {
  const insights: Insight[] = [];
  for (const { lesson, sightings, insight } of patterns) {
    if (!sightings) continue;
    const worded = maskSecrets(lessonIn(asNoteText(lesson.text)));
    const known = insight ?? stored.find((note) => lessonIn(note.text) === worded);
    const text = known ? lessonIn(known.text) : worded;
    const twin = insights.find((other) => other.text === text);
    const title = labelOf(maskSecrets(lesson.title), [text, ...sightings.map((claim) => claim.text)]) ?? 'Lesson';
    if (twin) twin.sightings = [...new Set([...twin.sightings, ...sightings])];
    else insights.push({ title, text, sightings, stored: known });
  }
  return insights;
}

function tally({ sightings, stored }: Insight): { sessionIds: string[]; suffix: string } {
  const sessionIds = [
    ...new Set([...(stored?.provenance.sessionIds ?? []), ...sightings.map((claim) => claim.sessionId)]),
  ].sort();
  const earlier = stored?.text.slice(lessonIn(stored.text).length).match(DAY) ?? [];
  const days = [...earlier, ...sightings.flatMap((claim) => claim.saidAt?.slice(0, 10) ?? [])].sort();
  const span = [...new Set([days[0], days.at(-1)])].join(' to ');
  return { sessionIds, suffix: ` (seen in ${counted(sessionIds.length, 'session')}${span && `, ${span}`})` };
}

function holdFor({ text, sightings, stored }: Insight): Rule | null {
  if (readsAsInjection(text)) return 'untrusted_source';
  const held = sightings.find((claim) => claim.origin === 'tool')?.held ?? sightings.find((claim) => claim.held)?.held;
  if (held) return held;
  const seen = sightings.map((claim) => claim.text);
  const advice = clausesOf(stored ? '' : text).filter(
    (clause) => readsAsRule(clause) && tellingWordsOf(clause).length >= 2,
  );
  return [text, ...advice].some((part) => sharedWords(part, seen).length === 0) ? 'unrelated_text' : null;
}

/** Enters the lessons that two sessions show and that no current note states. */
export async function enterInsights(
  patterns: readonly Pattern[],
  stored: readonly StoredNote[],
  currentTexts: readonly string[],
  { ledger, placer }: Books,
  pace: Pace,
): Promise<void> {
  if (patterns.some((pattern) => !pattern.sightings)) {
    ledger.reject({ kind: 'insight', origin: 'agent', reason: 'The curator proposed a lesson.' }, 'unknown_id');
  }
  const insights = joinLessons(patterns, stored).filter(({ text, sightings }) => text && sightings.length > 0);
  if (insights.length === 0) return;
  const texts = [...insights.map(({ text }) => text), ...currentTexts];
  const neighbours = await wordNeighbours(texts, pace);

  for (const [index, insight] of insights.entries()) {
    await pace();
    const { sessionIds, suffix } = tally(insight);
    const { stored: note, text } = insight;
    if (note && (ledger.touches(note) || sessionIds.length === note.provenance.sessionIds?.length)) continue;
    const sightings = insight.sightings.toSorted(byTimeSaid);
    const origin = lowestOrigin([...sightings.map((claim) => claim.origin), ...(note ? [note.provenance.origin] : [])]);
    const sources = sightings.flatMap((claim) => [claim.text, ...claim.evidence.map(({ quote }) => quote)]);
    const title = unsourcedSpecific(insight.title.toLowerCase(), sources) ? 'Lesson' : insight.title;
    const place = note
      ? { path: note.memory.path, inPlace: true }
      : placer.at(`/insights/${slugOf(title) || 'lesson'}.md`, text, title, 'feedback');
    const entry: Entry = {
      kind: 'insight',
      origin,
      reason: `It was seen in ${counted(sessionIds.length, 'session')}.`,
      notes: note ? [note] : [],
      after: {
        ...place,
        text: text + suffix,
        provenance: { origin, saidAt: sightings.at(-1)?.saidAt ?? null, sessionIds },
      },
      evidence: [0, 1].flatMap((rank) => sightings.flatMap((claim) => claim.evidence[rank] ?? [])),
    };
    // A lesson that pads out what one note already says of each sighting restates it too.
    const isRestated = (other: number): boolean => {
      const isCovered = (said: string): boolean => coverage(said, texts[other] ?? '') >= 0.8;
      return other >= insights.length && (isCovered(text) || sightings.every((claim) => isCovered(claim.text)));
    };
    if (sessionIds.length < 2) ledger.reject(entry, 'one_session');
    else if (!note && unsourcedSpecific(text, sources)) ledger.reject(entry, 'unsourced_detail');
    else if (!note && neighbours(index, 5).some(isRestated)) ledger.reject(entry, 'restates_note');
    else ledger.propose(entry, holdFor(insight));
  }
}
