import { createStore } from './store.ts';

const STORAGE_KEY = 'sitewarden.size';

export const SIZES = ['small', 'medium', 'large'] as const;
export type Size = (typeof SIZES)[number];

const store = createStore<Size>('medium');

export const useSize = store.useValue;

/** Everything is measured in rem, so the style sheet need only change the root's font size. */
export function setSize(chosen: string | null = localStorage.getItem(STORAGE_KEY)) {
  const size = SIZES.find((known) => known === chosen) ?? 'medium';
  localStorage.setItem(STORAGE_KEY, size);
  document.documentElement.dataset.size = size;
  store.set(size);
}
