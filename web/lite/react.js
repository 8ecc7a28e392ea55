// What the lite build imports as `react`: preact/compat, and the one part of React 19 that it lacks.
// @ts-expect-error Its types are declared as CommonJS, though it is an ES module.
export * from 'preact/compat';
export { default } from 'preact/compat';

/**
 * Mantine wraps closed tabs and dropdowns in this. Preact cannot stop a component's effects and keep
 * its state, so hidden content is unmounted: it must not go on fetching or playing.
 * @param {{ mode?: 'visible' | 'hidden', children?: import('preact').ComponentChildren }} props
 */
export const Activity = ({ mode, children }) => (mode === 'hidden' ? null : children);
