// What the lite build imports as `react-dom/client`.
import './auto-focus.ts';

export { createRoot } from 'preact/compat/client';
