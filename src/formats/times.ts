import { strict } from 'chrono-node/en';
import { DateTime, FixedOffsetZone, IANAZone } from 'luxon';
import { clip } from '../domain/text.js';
import { spelled } from './fields.js';

export type ReadTime = { time: DateTime<true>; fault?: undefined } | { time?: undefined; fault: string };

const DAY_AND_MONTH = /^(\d{1,2})([./-])(\d{1,2})\2(\d{4})\b/;
const LONGEST_SPELLING = 80;

/** Seconds, milliseconds, microseconds and nanoseconds since 1970 are told apart by size. */
function fromEpoch(count: number): DateTime | null {
  if (count < 1e8 || !Number.isFinite(count)) return null;
  let millis = count * 1000;
  while (millis >= 1e14) millis /= 1000;
  return DateTime.fromMillis(Math.round(millis), { zone: 'utc' });
}

/** Spellings for people, such as "Friday, May 8, 2026, 6:05 AM (UTC+5:30)". All of the text must be understood. */
function fromWords(text: string, zone: string): DateTime | null {
  const [found] = strict.parse(text);
  if (!found || /[\p{L}\d]/u.test(text.replace(found.text, '')) || !/\d{4}/.test(text)) return null;
  const known = (unit: Parameters<typeof found.start.get>[0]): number | undefined =>
    found.start.isCertain(unit) ? (found.start.get(unit) ?? undefined) : undefined;
  const [year, month, day, offset] = [known('year'), known('month'), known('day'), known('timezoneOffset')];
  if (!year || !month || !day) return null;
  return DateTime.fromObject(
    {
      year,
      month,
      day,
      hour: known('hour'),
      minute: known('minute'),
      second: known('second'),
      millisecond: known('millisecond'),
    },
    { zone: offset === undefined ? zone : FixedOffsetZone.instance(offset) },
  );
}

function fromText(text: string, zone: string): DateTime | null {
  if (/^\d{9,}(\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  if (/^\d{4}-?\d\d-?\d\d/.test(text)) {
    const iso = text.replace(/^([\d-]+) /, '$1T').replace(/ ?(UTC|GMT)$/, 'Z');
    const time = DateTime.fromISO(iso.replace(/ (?=[+-]\d)/, ''), { zone, setZone: true });
    if (time.isValid) return time;
  }
  // JavaScript's own spelling ends with the zone's name, after its offset.
  return fromWords(text.replace(/(?<=\d{4}) \([\p{L} ]+\)$/u, ''), zone);
}

/** Reads a time however a program or a person spelled it. One that names no zone is taken to be in `zone`. */
export function readTime(value: unknown, zone = 'UTC'): ReadTime {
  const text = spelled(value).trim().replace(/\s+/g, ' ');
  const refuse = (cause: string): ReadTime => ({
    fault: `"${clip(text, 40)}" ${cause}; write it like 2026-03-04T09:30:00Z`,
  });
  const [, first, , second] = DAY_AND_MONTH.exec(text) ?? [];
  if (Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) {
    return refuse('could have the day or the month first');
  }
  const time = text.length > LONGEST_SPELLING ? null : fromText(text, zone);
  return time?.isValid && time.year >= 1900 && time.year < 9999
    ? { time: time as DateTime<true> }
    : refuse('is not a date');
}

/** RFC 3339, with the offset that the time was given in. */
export const spellTime = (time: DateTime<true>): string => time.toISO({ suppressMilliseconds: true });

/** An IANA zone with the same offset at that time, for files that give only an offset. */
export function zoneLike(time: DateTime<true>): string | null {
  const hours = time.offset / 60;
  if (Number.isInteger(hours) && hours >= -12 && hours <= 14) {
    return `Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}`;
  }
  const fits = (name: string): boolean => IANAZone.create(name).offset(time.toMillis()) === time.offset;
  return Intl.supportedValuesOf('timeZone').find(fits) ?? null;
}
