/** The `code` of a reply. Failures not listed here repeat their HTTP status. */
export const Code = {
  success: 20000,
  /** With 202, from a centre: the edge has yet to confirm. */
  pending: 20200,
  sessionEnded: -1,
  noToken: 401,
  badCredentials: 4001,
  forbidden: 4003,
} as const;

/** The `result_code` of the `.do` calls. Other failures repeat their HTTP status. */
export const ResultCode = { success: 0, authorizationExpired: -101 } as const;

export interface Envelope<Data = unknown> {
  code: number;
  message: string;
  data: Data;
}

export interface FieldError {
  field: string;
  message: string;
}

/** The `data` of a failure. `reason` is for programs and is the same in every language. */
export interface FailureData<Fault = FieldError> {
  reason: string;
  errors?: Fault[];
  /** With 429: the seconds after which the call can succeed. */
  retryAfterS?: number;
  /** After a failed sign-in: whether the next attempt needs a verification code. */
  verificationDue?: boolean;
  /** With `import-refused`: the sheets that could be meant, when it is not clear which is. */
  sheets?: string[];
  /** With `otp-required`: what to send to /login/otp with the code. */
  ticket?: string;
  /** With `access-refused`: why, as a refusal's `cause`. */
  cause?: string;
  /** With a lockdown as the cause: whether the caller's role may override it. */
  mayOverride?: boolean;
}

export interface Page<Row> {
  items: Row[];
  total: number;
  totalIsExact: boolean;
}

export interface Sum {
  sum: number;
  mean: number | null;
}

export const MAX_PAGE_SIZE = 500;
export const DEFAULT_PAGE_SIZE = 20;
