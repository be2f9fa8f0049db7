import { clip, oneLine } from '../../domain/text.js';
import { addressesIn } from '../guards/addresses.js';
import {
  borrows,
  createParaphraseCheck,
  makesRule,
  mayOutdate,
  mergeFault,
  rewordingFault,
  sharesSubject,
  speaksFor,
  swapsRoles,
  trustFault,
} from '../guards/edits.js';
import type { Rule } from '../guards/rules.js';
import { maskSecrets } from '../guards/secrets.js';
import { sharedWords, unsourcedSpecific } from '../guards/specifics.js';
import { readsAsInjection } from '../language/cues.js';
import type { Pace } from '../pace.js';
import type { Proposal } from '../stages/reconcile.js';
import { asNoteText, type Item, lowestOrigin, unmarked } from '../statements.js';
import { type Draft, draftOf, isLater, membersOf, notesIn, strandsText } from './drafts.js';
import type { Placer } from './placement.js';

/** The outcome of all edits, before it is written down as changes. */
export interface Composition {
  drafts: Draft[];
  /** What a reviewer may take instead of the drafts that share its notes. */
  held: { draft: Draft; rule: Rule }[];
  rejected: { proposal: Proposal; rule: Rule }[];
  conflicts: { items: Item[]; reason: string }[];
}

const ORDER = ['merge', 'supersede', 'drop', 'move', 'add', 'conflict'];

/** A curator's reason ends up in `/history/`, so it must carry nothing that a note could not. */
function reasonOf({ edit, items }: Proposal, fallback: string): string {
  const reason = clip(maskSecrets(oneLine(('reason' in edit && edit.reason) || '')), 200);
  const sources = (items ?? []).map((item) => item.text);
  const isUnsafe = addressesIn(reason).length > 0 || readsAsInjection(reason) || unsourcedSpecific(reason, sources);
  if (!reason || isUnsafe) return fallback;
  return /[.!?。…]$/.test(reason) ? reason : `${reason}.`;
}

const wordingOf = ({ edit }: Proposal): string | undefined =>
  'text' in edit && edit.text ? maskSecrets(unmarked(asNoteText(edit.text))) || undefined : undefined;

function merged(lead: Draft, others: readonly Draft[], text: string): Draft {
  const all = [lead, ...others];
  return {
    lead: lead.lead,
    text,
    origin: text === lead.text ? lead.origin : lowestOrigin(all.map((draft) => draft.origin)),
    agreeing: all.flatMap((draft) => draft.agreeing),
    outdated: all.flatMap((draft) => draft.outdated),
  };
}

/** Applies the curator's edits to drafts, one by one, through the guards. */
export async function compose(
  items: readonly Item[],
  proposals: readonly Proposal[],
  placer: Placer,
  pace: Pace,
): Promise<Composition> {
  const result: Composition = { drafts: [], held: [], rejected: [], conflicts: [] };
  const drafts = new Map<Item, Draft>();
  const draftFor = (item: Item): Draft => {
    if (!drafts.has(item)) drafts.set(item, draftOf(item));
    return drafts.get(item) as Draft;
  };
  const commit = (draft: Draft): void => {
    for (const item of membersOf(draft)) drafts.set(item, draft);
  };
  // Claims that need no change of their own: a trusted statement says or outdates them, or a held change carries them.
  const spent = new Set<Item>();
  const hold = (draft: Draft, rule: Rule): void => {
    result.held.push({ draft, rule });
    if (draft.lead.claim && (draft.lead.claim.held || rule !== 'other_subject')) spent.add(draft.lead);
  };
  const mayParaphrase = createParaphraseCheck(proposals, items.length);
  const isGated = (draft: Draft): boolean => Boolean(draft.lead.claim?.held);

  const merge = (proposal: Proposal, named: Draft[]): Rule | null => {
    const trusted = named.filter((draft) => !isGated(draft));
    const pool = trusted.length > 0 ? trusted : named;
    const wording = pool.length === named.length ? wordingOf(proposal) : undefined;
    const fits = (draft: Draft): boolean =>
      !mergeFault(
        draft.text,
        pool.map((other) => other.text),
      );
    const isSame = (draft: Draft): boolean => draft.text === wording;
    const lead = wording
      ? (pool.find(isSame) ?? pool.find((draft) => draft.lead.note) ?? pool[0])
      : (pool.find(fits) ?? pool[0]);
    if (!lead) return null;
    const others = pool.filter((draft) => draft !== lead);
    const sources = pool.map((draft) => draft.text);
    const draft = merged(lead, others, wording ?? lead.text);
    const isReworded = draft.text !== lead.text;
    const fault =
      (isReworded ? rewordingFault(draft.text, sources, proposal.exposure) : null) ?? mergeFault(draft.text, sources);
    if (fault) return fault;
    if (strandsText(draft)) return 'fixed_note';

    for (const gated of named.filter((other) => !pool.includes(other))) {
      if (!unsourcedSpecific(gated.text, [draft.text])) for (const item of gated.agreeing) spent.add(item);
    }
    const replaced = (isReworded ? pool : others).filter((other) => other.text !== draft.text && !isGated(other));
    const author = { ...draft, agreeing: isReworded ? [] : lead.agreeing };
    const rule =
      (isReworded && sharedWords(draft.text, sources).length === 0 ? 'unrelated_text' : null) ??
      (isReworded && makesRule(draft.text, sources) ? 'agent_rule' : null) ??
      replaced.map((other) => trustFault(author, other)).find(Boolean) ??
      (replaced.some((other) => swapsRoles(other.text, draft.text)) ? 'other_subject' : null) ??
      (replaced.every((other) => sharesSubject(other.text, draft.text)) || mayParaphrase(pool)
        ? null
        : 'other_subject');
    if (rule) hold(draft, rule);
    else commit(draft);
    return null;
  };

  const supersede = (proposal: Proposal, named: Draft[]): Rule | null => {
    const winner = named.find((draft) => named.every((other) => other === draft || isLater(draft, other)));
    const conflict = (rivals: Draft[], reason: string): null => {
      result.conflicts.push({ items: rivals.map((draft) => draft.lead), reason });
      return null;
    };
    if (!winner) return conflict(named, 'These statements clash, and it is not known which was said last.');
    const losers = named.filter((draft) => draft !== winner);
    // An untrusted latecomer must not shield the trusted statements from each other.
    if (isGated(winner) && losers.length > 1) supersede({ ...proposal, edit: { op: 'supersede', ids: [] } }, losers);

    const rivals = [...new Set(losers.map((draft) => draftFor(draft.lead)))];
    const wording = wordingOf(proposal);
    const trusted = rivals.filter((rival) => !isGated(rival));
    const older = trusted.map((rival) => rival.text);
    const isReworded =
      wording !== undefined &&
      wording !== winner.text &&
      !rewordingFault(wording, [winner.text, ...older], proposal.exposure) &&
      !makesRule(wording, [winner.text, ...older]) &&
      speaksFor(winner, wording, older);
    const draft: Draft = {
      ...winner,
      ...(isReworded && { text: wording, origin: lowestOrigin([winner, ...trusted].map((one) => one.origin)) }),
      outdated: [...winner.outdated, ...trusted.flatMap(membersOf)],
    };
    for (const rival of rivals.filter(isGated)) for (const item of rival.agreeing) spent.add(item);
    if (strandsText(draft))
      return conflict(named, 'These statements clash, but the older one is a step or has other text under it.');
    const rule = trusted
      .map((rival) => trustFault(winner, rival) ?? (mayOutdate(winner.text, rival.text) ? null : 'other_subject'))
      .find(Boolean);
    if (rule) hold(draft, rule);
    else commit(draft);
    return null;
  };

  const drop = (proposal: Proposal, own: Draft[]): Rule | null => {
    const { items: named, exposure } = proposal;
    // Dropping one of two merged statements must not take the other with it.
    const whole = own.filter(
      (draft) => draft.outdated.length === 0 && draft.agreeing.every((item) => named?.includes(item)),
    );
    const free = whole.filter((draft) => !notesIn(draft.agreeing).some((note) => note.fixed));
    const reason = reasonOf(proposal, 'It is no longer worth remembering.');
    for (const draft of free) draft.drop = { reason, isExposed: exposure.length > 0 };
    return free.length < whole.length ? 'fixed_note' : null;
  };

  const file = ({ edit, exposure }: Proposal, own: Draft[]): Rule | null => {
    if (edit.op !== 'add' && edit.op !== 'move') return null;
    const trusted = own.filter((draft) => draft.origin !== 'tool');
    const texts = (trusted.length > 0 ? trusted : own).flatMap(({ text, lead }) => [
      text,
      ...(lead.note?.headings ?? []),
    ]);
    const target = placer.grant(edit, texts, (name) => !borrows(name, texts, exposure));
    // A claim with a bad path is still placed by code.
    if (!target) return edit.op === 'move' ? 'bad_path' : null;
    const movable = own.filter(
      (draft) => !notesIn(membersOf(draft)).some((note) => note.fixed || note.parents.length > 0),
    );
    for (const draft of movable) {
      if (edit.op === 'move' || notesIn(membersOf(draft)).length === 0) draft.target ??= target;
    }
    return edit.op === 'move' && movable.length < own.length ? 'fixed_note' : null;
  };

  const judge = (proposal: Proposal): Rule | null => {
    const { edit, items: named } = proposal;
    if (!named) return 'unknown_id';
    if (named.every((item) => item.settled)) return null;
    const live = named.filter((item) => !spent.has(item));
    const own = [...new Set(live.map(draftFor))];
    if (edit.op === 'drop') return drop(proposal, own);
    if (edit.op === 'add' || edit.op === 'move') return file(proposal, own);
    if (own.length < 2) return null;
    if (edit.op === 'merge') return merge(proposal, own);
    if (edit.op === 'supersede') return supersede(proposal, own);
    const standing = own.filter((draft) => !draft.drop && !isGated(draft)).map((draft) => draft.lead);
    if (standing.length > 1)
      result.conflicts.push({ items: standing, reason: reasonOf(proposal, 'These statements may clash.') });
    return null;
  };

  const ordered = proposals.toSorted((a, b) => ORDER.indexOf(a.edit.op) - ORDER.indexOf(b.edit.op));
  for (const proposal of ordered) {
    await pace();
    const rule = judge(proposal);
    if (rule) result.rejected.push({ proposal, rule });
  }
  const final = new Set(items.flatMap((item) => drafts.get(item) ?? (item.claim ? draftFor(item) : [])));
  result.drafts = [...final].filter((draft) => !spent.has(draft.lead) || notesIn(membersOf(draft)).length > 0);
  result.conflicts = result.conflicts.filter(({ items: rivals }) =>
    rivals.every((item) => draftFor(item).agreeing.includes(item)),
  );
  return result;
}
