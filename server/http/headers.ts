import type { IncomingMessage, ServerResponse } from 'node:http';
import { TLSSocket } from 'node:tls';

const ALWAYS = new Map([
  ['X-Content-Type-Options', 'nosniff'],
  ['X-Frame-Options', 'DENY'],
  ['Referrer-Policy', 'same-origin'],
]);

/** On the response itself, so that files and streams, which make their own, have them too. */
export function setSecurityHeaders({ socket, headers }: IncomingMessage, response: ServerResponse) {
  for (const [name, value] of ALWAYS) response.setHeader(name, value);
  if (!(socket instanceof TLSSocket)) return;
  response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
  // On another port, a browser would begin to speak TLS to the plain one.
  if (!/:\d+$/.test(headers.host ?? ''))
    response.setHeader('Strict-Transport-Security', 'max-age=15552000');
}

/** Where a plain request belongs. `publicAddress` knows of ports that are mapped; the request does not. */
export function secureAddressOf(
  { url = '/', headers }: Pick<IncomingMessage, 'url' | 'headers'>,
  httpsPort: number,
  publicAddress: string | null,
): string | undefined {
  const asked = `https://${headers.host ?? ''}`;
  if (!URL.canParse(asked) || !url.startsWith('/')) return undefined;
  const target = new URL(asked);
  target.port = String(httpsPort);
  const isPublic =
    publicAddress?.startsWith('https:') && new URL(publicAddress).hostname === target.hostname;
  return (isPublic ? new URL(publicAddress ?? '') : target).origin + url;
}
