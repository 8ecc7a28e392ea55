export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** China has no summer time. */
const OFFSET_MS = 8 * HOUR_MS;

/** The midnight in China that began the day of this instant. */
export const midnightOf = (at: number) => at - ((at + OFFSET_MS) % DAY_MS);

/** With its fraction. */
export const hourOf = (at: number) => (at - midnightOf(at)) / HOUR_MS;

export const isWeekend = (at: number) => new Date(at + OFFSET_MS).getUTCDay() % 6 === 0;

/** The first Monday of 1970 was its fifth day. */
export const isOtherMonday = (at: number) => Math.floor((at + OFFSET_MS) / DAY_MS) % 14 === 4;

/** Well inside the hours in which an opening needs no explanation. */
export const isDaytime = (at: number) => hourOf(at) >= 6.25 && hourOf(at) < 21.75;
