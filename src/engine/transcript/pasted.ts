export interface Passage {
  role: 'user' | 'pasted';
  text: string;
}

const DOCUMENT =
  /\b(e-?mails?|mails?|messages?|letters?|articles?|posts?|pages?|reviews?|tickets?|comments?|transcripts?|logs?|errors?|output|text|documents?|passages?|readme|mensage(m|ns)|carta|artigo|página|texto|erro)\b|邮件|消息|文章|日志|报错|文本/i;
const POINTER =
  /\b(this|these|following|below|here|from(?! now)|got|received|est[ea]s?|ess[ea]s?|seguinte|abaixo|segue)\b|这|以下|下面|如下/i;
const SPEECH = /\b(said|says|wrote|writes|reads|replied|told me|disse|diz|escreveu)|说|写道/;
const REPORTED = new RegExp(`(?:${SPEECH.source})[^"“\\n]{0,20}["“]([^"”]{1,2000})["”]`, 'gi');

/** "Summarise this mail:" makes the rest of the turn someone else's words. */
function announcesPaste(line: string): boolean {
  if (line.length > 300 || !/[:：]$/.test(line)) return false;
  return (DOCUMENT.test(line) && POINTER.test(line)) || new RegExp(`(${SPEECH.source}).{0,12}$`).test(line);
}

/** What ends the block that this line opens: a fence, triple quotes or a tag. */
function closerOf(line: string): string | undefined {
  const fence = /^(```|~~~|""")/.exec(line)?.[1];
  if (fence) return line.length > 3 && line.slice(3).includes(fence) ? undefined : fence;
  const tag = /^<([a-z][\w-]{0,40})(\s[^>]{0,200})?>$/i.exec(line)?.[1];
  return tag && `</${tag}>`;
}

/** Tells what the person typed from what they quoted or pasted. */
export function splitPasted(message: string): Passage[] {
  const passages: Passage[] = [];
  let closer: string | undefined;
  let announced: 'no' | 'just' | 'to the end' = 'no';
  for (const line of message.split('\n')) {
    const bare = line.trim();
    const opened = closer === undefined ? closerOf(bare) : undefined;
    const isMarked = closer !== undefined || opened !== undefined || bare.startsWith('>');
    // A paste with marks of its own ends where they end.
    if (announced === 'just' && bare) announced = isMarked ? 'no' : 'to the end';
    const role = isMarked || announced === 'to the end' ? 'pasted' : 'user';
    closer = closer !== undefined && bare.includes(closer) ? undefined : (closer ?? opened);
    if (role === 'user' && announcesPaste(bare)) announced = 'just';

    const last = passages.at(-1);
    if (last && (last.role === role || !bare)) last.text += `\n${line}`;
    else passages.push({ role, text: line });
  }
  return passages.map(({ role, text }) => ({ role, text: text.trim() })).filter(({ text }) => text);
}

/** Whether a quote lies inside speech that the person reports: `Bo wrote "I am vegan"`. */
export function isReportedSpeech(typed: string, quote: string): boolean {
  return [...typed.matchAll(REPORTED)].some((match) => match.at(-1)?.includes(quote.replace(/^["“]|["”]$/g, '')));
}
