/** Why a device could not be read or commanded. The console has wording for each. */
const FAULT_CAUSES = [
  // The way to it.
  'unknown-host',
  'barred',
  'unreachable',
  'refused',
  'dropped',
  'no-such-port',
  'port-busy',
  'port-denied',
  'no-serial-support',
  'not-dialled-in',
  // The device.
  'no-answer',
  'bad-reply',
  'wrong-unit',
  'wrong-model',
  'exception',
  'return-code',
  'snmp-error',
  'wrong-community',
  'unknown-user',
  'wrong-password',
  'wrong-privacy',
  'wrong-secret',
  'des-unavailable',
  'credentials-lost',
  // The command.
  'unsupported',
  'too-late',
] as const;

export type FaultCause = (typeof FAULT_CAUSES)[number];

/** The only error that a device's methods reject with. */
export class DeviceFault extends Error {
  constructor(
    override readonly cause: FaultCause,
    /** The Modbus exception, YD/T 1363 return code or SNMP error status; for `wrong-unit`, who answered. */
    readonly code?: number,
  ) {
    super(code === undefined ? cause : `${cause} ${code}`);
  }
}
