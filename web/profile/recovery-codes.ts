import { createStore } from '../shell/store.ts';

/** Codes that have just been issued. They outlast the dialog that asked for them. */
export const recoveryCodes = createStore<string[] | undefined>(undefined);
