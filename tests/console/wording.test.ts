import { expect, test } from 'vitest';
import { localeFaults } from '../../scripts/locales.js';
import { formatDuration } from '../../server/contract/durations.ts';
import { RESOURCES } from '../../server/contract/resources/index.ts';
import { formatAge } from '../../web/kit/format.ts';

test('the build’s check finds a missing text, an empty one and a lost placeholder', () => {
  const english = { a: { b: 'B', c: 'C' }, d: 'Add {{noun}}', e_one: 'One', e_other: '{{count}}' };
  expect(
    localeFaults({ en: english, zh: { a: { c: '' }, d: '新增', e_other: '{{count}}' } }),
  ).toEqual(['zh lacks a.b', 'zh lacks a.c', 'd has different placeholders in each language']);
});

test.each([
  [0, '0 s'],
  [59, '59 s'],
  [60, '1 min'],
  [3725, '1 h 2 min'],
  [90_000, '1 d 1 h'],
  [-7200, '−2 h'],
])('%i seconds read as "%s"', (seconds, shown) => {
  expect(formatDuration(seconds, 'en-US')).toBe(shown);
});

test('an age is never in the future', () => {
  expect([-90_000, 59_000, 7_300_000].map((ageMs) => formatAge(ageMs, 'zh-CN'))).toEqual([
    undefined,
    undefined,
    '2 小时前',
  ]);
});

test('a note on an input of seconds names the unit, since it takes the place of the usual hint', () => {
  const notes = RESOURCES.flatMap(({ fields }) => Object.values(fields))
    .filter(({ unit, input, note }) => unit === 's' && input && note)
    .map(({ note }) => note);
  expect(notes).not.toEqual([]);
  expect(
    notes.filter((note) => !/seconds|\d s\b/i.test(note['en-US']) || !note['zh-CN'].includes('秒')),
  ).toEqual([]);
});
