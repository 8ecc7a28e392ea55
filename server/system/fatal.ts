/** A fault that the person at the terminal can put right. It is shown as one line, with no stack. */
export class Fatal extends Error {}

export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
