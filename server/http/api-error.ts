import type { Envelope, FailureData } from '../contract/envelope.ts';
import { FAILURES, type Failure, type FailureReason } from '../contract/failures.ts';
import type { Language, Text } from '../contract/text.ts';

export interface FieldFault {
  field: string;
  message: Text;
}

/** Thrown anywhere below a route. It is worded in the caller's language on the way out. */
export class ApiError extends Error {
  constructor(
    readonly reason: FailureReason,
    readonly details: { message?: Text; errors?: FieldFault[] } = {},
  ) {
    super(reason);
  }

  get status() {
    return FAILURES[this.reason].status;
  }

  toEnvelope(language: Language): Envelope<FailureData> {
    const failure: Failure = FAILURES[this.reason];
    const errors = this.details.errors?.map(({ field, message }) => ({
      field,
      message: message[language],
    }));
    const onlyError = errors?.length === 1 ? errors[0]?.message : undefined;
    return {
      code: failure.code ?? failure.status,
      message: this.details.message?.[language] ?? onlyError ?? failure.message[language],
      data: { reason: this.reason, errors },
    };
  }
}

export function invalidField(field: string, message: Text): ApiError {
  return new ApiError('invalid-fields', { errors: [{ field, message }] });
}
