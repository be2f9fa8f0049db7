import { fieldsOf, isFields } from '../fields.js';
import { recordBlocks, typedAmong } from './blocks.js';
import type { TranscriptFormat } from './recorder.js';
import { inside, isAllMarkup, openingTag, withoutSpans } from './typed.js';

const QUERY = 'user_query';
const LEADING_SPANS = 50;

/** Attached files come before the query, and may hold a query tag of their own. */
function afterAttachments(text: string): string {
  let rest = text;
  for (let span = 0; span < LEADING_SPANS; span++) {
    const tag = openingTag(rest);
    const end = rest.indexOf(`</${tag}>`);
    if (!tag || tag === QUERY || end < 0) break;
    rest = withoutSpans(rest, tag).trim();
  }
  return rest;
}

export const cursor: TranscriptFormat = {
  recognises: (record) => typeof record.role === 'string' && isFields(record.message),

  open(recorder) {
    let marksQueries = false;

    function typedIn(text: string): string {
      const stamp = /<timestamp>([^<]{1,80})<\/timestamp>/.exec(text.split(`<${QUERY}>`, 1).join(''));
      recorder.at(stamp?.[1]);
      const rest = afterAttachments(text);
      const query = inside(rest, QUERY);
      if (query !== null) marksQueries = true;
      // Some versions mark no query at all. In those that do, an unmarked turn is Cursor's own.
      return query ?? (marksQueries || isAllMarkup(rest) ? '' : rest);
    }

    // Cursor leaves this mark where it has removed the model's reasoning.
    const reply = (texts: string[]): void => recorder.agent(texts.join('\n\n').replace(/^\[REDACTED\]$/gm, ''));
    const hear = (texts: string[]): void => recorder.user(typedAmong(recorder, texts, typedIn));

    return {
      read(record) {
        const { content } = fieldsOf(record.message);
        recorder.at(record.timestamp);
        if (record.role === 'user') recordBlocks(recorder, content, hear);
        else if (record.role === 'assistant') recordBlocks(recorder, content, reply);
        else if (record.role !== 'tool') return record.type === 'turn_ended' || record.role === 'system';
        else recordBlocks(recorder, content, (texts) => recorder.toolResult('', texts.join('\n'), false));
        return true;
      },
    };
  },
};
