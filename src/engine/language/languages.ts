import * as en from './en/cues.js';
import { dates as enDates } from './en/dates.js';
import * as pt from './pt/cues.js';
import { dates as ptDates } from './pt/dates.js';
import type { Language } from './types.js';
import * as zh from './zh/cues.js';
import { dates as zhDates } from './zh/dates.js';

export const ENGLISH: Language = { spaced: true, ...en, dates: enDates };
export const PORTUGUESE: Language = { spaced: true, ...pt, dates: ptDates };
export const CHINESE: Language = { spaced: false, ...zh, dates: zhDates };

export const LANGUAGES = [ENGLISH, PORTUGUESE, CHINESE];
