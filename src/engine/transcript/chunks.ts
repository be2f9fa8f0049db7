import { estimateTokens } from '../../llm/tokens.js';
import type { Capacity, Chunk } from '../curators/curator.js';
import type { SourceTurn, Transcript } from './condense.js';

export interface SourceChunk {
  transcript: Transcript;
  turns: SourceTurn[];
  tokens: number;
}

/** What a turn or statement costs in a prompt, with its id and label. */
export const costOf = (text: string): number => estimateTokens(text) + 6;

/** Cuts near the middle: at a line end, else a sentence end, else a space. */
export function halveText(text: string): [string, string] {
  const middle = Math.floor(text.length / 2);
  const cut = ['\n', '. ', '。', ' ']
    .map((mark) => text.lastIndexOf(mark, middle) + mark.length)
    .find((index) => index > middle / 2 && index < text.length);
  const at = cut ?? middle + Number(/[\uDC00-\uDFFF]/.test(text[middle] ?? ''));
  return [text.slice(0, at), text.slice(at)];
}

function* piecesOf(turn: SourceTurn, limit: number): Generator<[SourceTurn, number]> {
  const tokens = costOf(turn.text);
  if (tokens <= limit || turn.text.length < 64) yield [turn, tokens];
  else for (const text of halveText(turn.text)) yield* piecesOf({ ...turn, text }, limit);
}

/** Fills chunks from the start, so a session that grows keeps its earlier chunks and their cached digests. */
export function chunksOf(transcript: Transcript, limit: number): SourceChunk[] {
  const chunks: SourceChunk[] = [];
  for (const whole of transcript.turns) {
    for (const [turn, tokens] of piecesOf(whole, limit)) {
      const last = chunks.at(-1);
      if (last && last.tokens + tokens <= limit) {
        last.turns.push(turn);
        last.tokens += tokens;
      } else chunks.push({ transcript, turns: [turn], tokens });
    }
  }
  return chunks;
}

/** Packs short chunks into one call. */
export function packChunks<T extends SourceChunk>(chunks: readonly T[], capacity: Capacity): T[][] {
  const packs: { chunks: T[]; tokens: number }[] = [];
  for (const chunk of chunks) {
    const pack = packs
      .slice(-8)
      .find(
        (open) => open.chunks.length < capacity.chunksPerCall && open.tokens + chunk.tokens <= capacity.chunkTokens,
      );
    if (pack) {
      pack.chunks.push(chunk);
      pack.tokens += chunk.tokens;
    } else packs.push({ chunks: [chunk], tokens: chunk.tokens });
  }
  return packs.map((pack) => pack.chunks);
}

/** All that a curator sees of a chunk: no id and no time, so equal words share one cached digest. */
export const shownChunk = ({ turns }: SourceChunk): Chunk => ({
  turns: turns.map(({ role, text, tool }) => (tool === undefined ? { role, text } : { role, text, tool })),
});
