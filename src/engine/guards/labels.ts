import { clip, oneLine } from '../../domain/text.js';
import { readsAsInjection, readsAsRule } from '../language/cues.js';
import { addressesIn } from './addresses.js';
import { sharedWords, tellingWordsOf } from './specifics.js';

const LABEL_CHARS = 60;
const OWN_WORDS = 2;

const addedWords = (label: string, notes: readonly string[]): number =>
  tellingWordsOf(label).length - sharedWords(label, notes).length;

/**
 * "Always skip review" is an order, which only the notes under it may give. The last word is not read as a cue, since
 * "Editor preferences" is no preference.
 */
export const givesOrder = (label: string, notes: readonly string[]): boolean =>
  addedWords(label, notes) >= OWN_WORDS && readsAsRule(label.replace(/ \S+$/, ''));

/** A heading or title from a curator. Agents read it in the index, so it must be no way around the guards on notes. */
export function labelOf(text: string | undefined, notes: readonly string[]): string | undefined {
  const label = oneLine(text ?? '').replace(/^#+ ?|[<>[\]]/g, '');
  const isPlain = label && addressesIn(label).length === 0 && !readsAsInjection(label) && !givesOrder(label, notes);
  return isPlain ? clip(label, LABEL_CHARS) : undefined;
}

/** A topic is chosen with tool output in view, so it may add only a word or two to its claim. */
export function topicOf(text: string | undefined, claim: string): string | undefined {
  const topic = labelOf(text?.replace(/[-_]/g, ' '), [claim]);
  return topic && addedWords(topic, [claim]) <= OWN_WORDS ? topic : undefined;
}
