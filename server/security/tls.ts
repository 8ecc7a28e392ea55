import { every } from '../../drivers/clock.ts';
import type { Core } from '../core.ts';
import { certificateFile } from '../system/data-folder.ts';
import { errorMessage } from '../system/fatal.ts';
import {
  type Certificate,
  type CertificateFiles,
  ensureCertificate,
  readCertificate,
} from './certificate.ts';

const REREAD_EVERY_MS = 60_000;

/** The certificate that HTTPS and MQTT show. A renewed file is taken up without a restart. */
export class Tls {
  readonly stop: () => void;
  private readonly listeners: (() => void)[] = [];
  private complaint = '';

  private constructor(
    private readonly core: Pick<Core, 'clock' | 'log'>,
    private readonly files: CertificateFiles,
    public certificate: Certificate,
  ) {
    this.stop = every(core.clock, REREAD_EVERY_MS, () => this.reread());
  }

  static async open(core: Pick<Core, 'clock' | 'log'>, data: string, given?: CertificateFiles) {
    const files = given ?? (await ensureCertificate(certificateFile(data)));
    return new Tls(core, files, readCertificate(files));
  }

  onRenewal(listener: () => void) {
    this.listeners.push(listener);
  }

  /** The two files may be half replaced, so a pair that does not work changes nothing. */
  private reread() {
    const { log } = this.core;
    try {
      const read = readCertificate(this.files);
      this.complaint = '';
      if (read.pem.cert === this.certificate.pem.cert) return;
      this.certificate = read;
      for (const listener of this.listeners) listener();
      log.info({ fingerprint: read.fingerprint }, 'a new certificate is in use');
    } catch (error) {
      const complaint = errorMessage(error);
      if (complaint !== this.complaint) log.warn(`${complaint}. The one before stays in use`);
      this.complaint = complaint;
    }
  }
}
