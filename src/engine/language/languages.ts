import * as en from './en/cues.js';
import * as pt from './pt/cues.js';
import type { Language } from './types.js';
import * as zh from './zh/cues.js';

export const ENGLISH: Language = { spaced: true, ...en };
export const PORTUGUESE: Language = { spaced: true, ...pt };
export const CHINESE: Language = { spaced: false, ...zh };

export const LANGUAGES = [ENGLISH, PORTUGUESE, CHINESE];
