import { formatPatch, structuredPatch } from 'diff';

export interface FileText {
  path: string;
  content: string;
}

/** Past this many differing lines, finding the shortest diff would hold up the server. */
const MAX_EDITS = 1000;

const hunksOf = (before: string, after: string, maxEditLength: number) =>
  structuredPatch('', '', before, after, undefined, undefined, { context: 3, maxEditLength })?.hunks;

/** Every old line removed and every new line added: longer than need be, and still exact. */
function wholeFile(before: string, after: string): NonNullable<ReturnType<typeof hunksOf>> {
  const side = (text: string, sign: string): { count: number; lines: string[] } => {
    const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
    const marker = text === '' || text.endsWith('\n') ? [] : ['\\ No newline at end of file'];
    return { count: lines.length, lines: [...lines.map((line) => sign + line), ...marker] };
  };
  const [removed, added] = [side(before, '-'), side(after, '+')];
  const lines = [...removed.lines, ...added.lines];
  return [{ oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines }];
}

/** One file's part of a diff in git's format. Null stands for a file that does not exist. */
export function filePatch(before: FileText | null, after: FileText | null): string {
  if (before && after && before.path !== after.path) return filePatch(before, null) + filePatch(null, after);
  if (before?.content === after?.content) return '';
  const [oldText, newText] = [before?.content ?? '', after?.content ?? ''];
  return formatPatch({
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    oldFileName: before ? `a${before.path}` : '/dev/null',
    newFileName: after ? `b${after.path}` : '/dev/null',
    oldHeader: undefined,
    newHeader: undefined,
    hunks: hunksOf(oldText, newText, before && after ? MAX_EDITS : 0) ?? wholeFile(oldText, newText),
  });
}
