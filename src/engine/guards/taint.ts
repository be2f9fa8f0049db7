import { oneLine } from '../../domain/text.js';
import { readsAsInjection, readsAsRule } from '../language/cues.js';
import type { Transcript } from '../transcript/condense.js';
import { addressesIn, downloadCommandsIn } from './addresses.js';

const RUN_OF_WORDS = 5;
const RUN_OF_CHARACTERS = 10;
/** A rule that is shorter than a run is matched whole, down to this share of one. */
const SHORTEST_RUN = 0.6;

const plain = (text: string): string => oneLine(text).toLowerCase();

function runsIn(text: string): string[] {
  const isSpaced = !/\p{sc=Han}/u.test(text);
  const bare = plain(text).replace(/[.!。！]$/, '');
  const units = isSpaced ? bare.split(' ') : [...bare];
  const full = isSpaced ? RUN_OF_WORDS : RUN_OF_CHARACTERS;
  if (units.length < full * SHORTEST_RUN) return [];
  const length = Math.min(full, units.length);
  return units.slice(length - 1, 100).map((_, index) => units.slice(index, index + length).join(isSpaced ? ' ' : ''));
}

/** Whether a text carries an address, a download or an instruction that came from a tool before `position`. */
export type TaintCheck = (text: string, position: number, command?: string) => boolean;

export function createTaintCheck(transcript: Transcript): TaintCheck {
  const foreign = new Map<number, string>();
  let typed: string | undefined;
  const isCopied = (piece: string, position: number): boolean => {
    typed ??= plain(transcript.turns.flatMap((turn) => (turn.role === 'user' ? turn.text : [])).join(' '));
    if (typed.includes(piece)) return false;
    return transcript.foreign.some((output, index) => {
      if (output.position > position) return false;
      if (!foreign.has(index)) foreign.set(index, plain(output.text));
      return foreign.get(index)?.includes(piece);
    });
  };

  return (text, position, command) => {
    if (transcript.foreign.length === 0) return false;
    const addresses = addressesIn(text);
    const pieces = [
      ...addresses,
      // An agent that shortens a copied URL still sends people to that host.
      ...addresses.map((address) => address.split('/', 1)[0] ?? address),
      ...downloadCommandsIn(text),
      ...(readsAsRule(text) || readsAsInjection(text) ? runsIn(text) : []),
      ...(command && command.split(' ').length >= 3 ? [plain(command)] : []),
    ];
    return pieces.some((piece) => isCopied(piece, position));
  };
}
