/** Why there is no picture. `contract/video.ts` has wording for each. */
export type CameraCause =
  // The way to the camera.
  | 'unknown-host'
  | 'barred'
  | 'unreachable'
  | 'refused'
  | 'no-answer'
  | 'dropped'
  // The camera.
  | 'not-rtsp'
  | 'login'
  | 'no-stream'
  | 'no-video'
  | 'overloaded'
  | 'rejected'
  | 'silent'
  // ffmpeg.
  | 'no-ffmpeg'
  | 'no-encoder'
  | 'undecodable'
  // The appliance.
  | 'password-lost'
  | 'disabled'
  | 'transcodes'
  | 'busy'
  | 'no-space'
  | 'interrupted';

export class CameraFault extends Error {
  constructor(
    override readonly cause: CameraCause,
    /** For the log: a status, or what ffmpeg said. It never holds a credential. */
    readonly detail?: string,
  ) {
    super(detail ? `${cause}: ${detail}` : cause);
  }
}
