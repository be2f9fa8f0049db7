import { h } from './dom.js';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const RELATIVE_SECONDS = 7 * 86_400;

const numbers = new Intl.NumberFormat('en');
const relative = new Intl.RelativeTimeFormat('en');
const moments = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

export const figure = (count: number): string => numbers.format(count);

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${figure(count)} ${count === 1 ? one : many}`;

export const moment = (at: string): HTMLElement => h('time', { datetime: at, title: at }, moments.format(new Date(at)));

export function ago(at: string): HTMLElement {
  const seconds = (Date.now() - Date.parse(at)) / 1000;
  if (seconds > RELATIVE_SECONDS) return moment(at);
  const unit = UNITS.find(([, length]) => seconds >= length);
  const text = unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : 'just now';
  return h('time', { datetime: at, title: moments.format(new Date(at)) }, text);
}

export function duration(from: string, to: string): string {
  const seconds = (Date.parse(to) - Date.parse(from)) / 1000;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export const size = (bytes: number): string => (bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`);
