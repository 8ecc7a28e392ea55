import type { Logger } from 'pino';
import { CameraFault } from '../../drivers/rtsp/fault.ts';
import { VIDEO_FAULTS, type VideoCause } from '../contract/video.ts';
import { ApiError } from '../http/api-error.ts';
import { errorCode } from '../system/fatal.ts';

/** Names any error of video work, and logs what the name leaves out. */
export function causeOf(log: Logger, cameraId: string | null, error: unknown): VideoCause {
  if (error instanceof CameraFault) {
    const { cause, detail } = error;
    if (cause === 'undecodable' || cause === 'rejected')
      log.warn({ cameraId, cause, detail }, 'no picture');
    return cause;
  }
  log.error({ err: error, cameraId }, 'video work failed');
  return errorCode(error) === 'ENOSPC' ? 'no-space' : 'interrupted';
}

function refusalFor(cause: VideoCause): ApiError {
  const { reason, message } = VIDEO_FAULTS[cause];
  return new ApiError(reason, { message, data: { cause } });
}

/** For a route: a camera's fault becomes its refusal. */
export function rethrowAsRefusal(error: unknown): never {
  throw error instanceof CameraFault ? refusalFor(error.cause) : error;
}
