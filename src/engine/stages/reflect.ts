import { layerOf } from '../../domain/paths.js';
import { counted } from '../../domain/text.js';
import { cached, createAllowance, halves, inParallel, isBadBatch, type Run } from '../asking.js';
import type { Capacity, Lesson, Reflection } from '../curators/curator.js';
import { readsAsInjection } from '../language/cues.js';
import { claimName, type Marks } from '../marks.js';
import { wordNeighbours } from '../neighbours.js';
import type { Pace } from '../pace.js';
import type { Claim, StoredFile, StoredNote } from '../statements.js';
import { byTimeSaid, type Finding } from './findings.js';
import { type Batch, packBatches } from './group.js';

/** A sighting or a stored insight. */
interface Subject {
  text: string;
  settled: boolean;
  sighting?: Claim;
  insight?: StoredNote;
}

/** A lesson with its ids resolved. */
export interface Pattern {
  lesson: Lesson;
  /** Null when it names an id that it was not given. */
  sightings: Claim[] | null;
  insight: StoredNote | undefined;
}

const MAY_RECUR = ['mistake', 'workflow', 'preference'];

/** An insight without the count that code appends. */
export const lessonIn = (text: string): string => text.replace(/ \(seen in \d+ sessions[^()]*\)$/, '');

export const sightingsIn = (findings: readonly Finding[]): Claim[] =>
  findings.flatMap(({ claim, rejected }) =>
    !rejected && MAY_RECUR.includes(claim.kind) && !readsAsInjection(claim.text) ? claim : [],
  );

const membersOf = (batch: Batch<Subject>): Subject[] => [...new Set(batch.units.flat())];

function mayShowPattern(batch: Batch<Subject>): boolean {
  const sources = membersOf(batch).map(({ sighting, insight }) => sighting?.sessionId ?? insight);
  return new Set(sources).size >= 2;
}

/** Each new sighting, with the earlier ones and the insights that are near it. */
export async function planReflection(
  fresh: readonly Claim[],
  files: readonly StoredFile[],
  marks: Marks,
  capacity: Capacity,
  pace: Pace,
): Promise<Batch<Subject>[]> {
  const names = new Set(fresh.map(claimName));
  const earlier = marks.sightings.filter((sighting) => !names.has(claimName(sighting))).sort(byTimeSaid);
  const insights = files
    .filter((file) => layerOf(file.memory.path) === 'insight')
    .flatMap((file) =>
      file.notes.filter((note) => note.type === 'prose' && note.provenance.sessionIds && !note.flagged),
    );
  const subjects: Subject[] = [
    ...insights.map((insight) => ({ text: lessonIn(insight.text), settled: true, insight })),
    ...earlier.map((sighting) => ({ text: sighting.text, settled: true, sighting })),
    ...fresh.map((sighting) => ({ text: sighting.text, settled: false, sighting })),
  ];
  const texts = subjects.map((subject) => subject.text);
  const batches = await packBatches(subjects, capacity, () => wordNeighbours(texts, pace), pace);
  return batches.filter(mayShowPattern);
}

export function presentReflection(batch: Batch<Subject>): { reflection: Reflection; byId: Map<string, Subject> } {
  const reflection: Reflection = { sightings: [], insights: [] };
  const byId = new Map<string, Subject>();
  const sessions = new Map<string, number>();
  for (const subject of membersOf(batch)) {
    const { text, sighting } = subject;
    const id = sighting ? `s${reflection.sightings.length + 1}` : `i${reflection.insights.length + 1}`;
    byId.set(id, subject);
    if (sighting) {
      const session = sessions.get(sighting.sessionId) ?? sessions.size + 1;
      sessions.set(sighting.sessionId, session);
      reflection.sightings.push({ id, kind: sighting.kind, text, session });
    } else reflection.insights.push({ id, text });
  }
  return { reflection, byId };
}

/** Asks the curator what recurs across sessions. */
export async function reflect(
  run: Run,
  fresh: readonly Claim[],
  files: readonly StoredFile[],
  marks: Marks,
): Promise<Pattern[]> {
  const batches = await planReflection(fresh, files, marks, run.curator.capacity, run.pace);
  run.observer.stage('reflect', batches.length, `Looking for patterns in ${counted(fresh.length, 'new claim')}.`);
  const giveUp = createAllowance(run, fresh.length);

  const judge = async (batch: Batch<Subject>, depth: number): Promise<Pattern[]> => {
    const { reflection, byId } = presentReflection(batch);
    try {
      const lessons = await cached(run, 'reflect', reflection, () => run.curator.reflect(reflection));
      return lessons.map((lesson) => {
        const named = [...new Set(lesson.ids)].map((id) => byId.get(id));
        const sightings = named.includes(undefined) ? null : named.flatMap((subject) => subject?.sighting ?? []);
        return { lesson, sightings, insight: named.find((subject) => subject?.insight)?.insight };
      });
    } catch (error) {
      if (!isBadBatch(error)) throw error;
      if (batch.units.length === 1 || depth >= 3) {
        giveUp(batch.units.length, `looking for patterns in ${counted(batch.units.length, 'claim')}`, error);
        return [];
      }
      const patterns: Pattern[] = [];
      for (const units of halves(batch.units)) patterns.push(...(await judge({ units }, depth + 1)));
      return patterns;
    }
  };

  let done = 0;
  const patterns = await inParallel(run, batches, async (batch) => {
    const own = await judge(batch, 0);
    run.observer.progress(++done);
    return own;
  });
  return patterns.flat();
}
