export type ErrorType =
  | 'invalid_request_error'
  | 'authentication_error'
  | 'permission_error'
  | 'not_found_error'
  | 'conflict_error'
  | 'memory_path_conflict_error'
  | 'memory_precondition_failed_error'
  | 'request_too_large'
  | 'rate_limit_error'
  | 'overloaded_error'
  | 'api_error';

/** A refusal that the caller can act on. `details` become further fields of the error object. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly type: ErrorType,
    message: string,
    readonly details: Record<string, unknown> = {},
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

export const invalidRequest = (message: string): ApiError => new ApiError(400, 'invalid_request_error', message);

export const unauthenticated = (message: string): ApiError => new ApiError(401, 'authentication_error', message);

export const forbidden = (message: string): ApiError => new ApiError(403, 'permission_error', message);

export const notFound = (what: string, id: string): ApiError =>
  new ApiError(404, 'not_found_error', `${what} ${id} was not found.`);

export const conflict = (message: string, details?: Record<string, unknown>): ApiError =>
  new ApiError(409, 'conflict_error', message, details);

export const tooLarge = (message: string): ApiError => new ApiError(413, 'request_too_large', message);

export const rateLimited = (message: string, retryAfterSeconds: number): ApiError =>
  new ApiError(429, 'rate_limit_error', message, {}, retryAfterSeconds);

export const DREAM_FAILURES = [
  'timeout',
  'internal_error',
  'input_memory_store_too_large',
  'input_memory_store_unavailable',
  'input_session_unavailable',
  'model_unavailable',
  'model_output_invalid',
  'budget_exceeded',
] as const;
export type DreamFailureType = (typeof DREAM_FAILURES)[number];

/** Ends a dream for good, with this type and message as its `error`. */
export class DreamFailure extends Error {
  constructor(
    readonly type: DreamFailureType,
    message: string,
  ) {
    super(message);
  }
}
