/** Something that the user can put right. Its message names the cause, and needs no stack trace. */
export class SimulatorFault extends Error {}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message || String((error as { code?: string }).code) : `${error}`;
