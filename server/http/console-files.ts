import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Context, Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { socketOrigin, tileOrigin } from '../contract/schemas.ts';
import type { SystemConfig } from '../system/config.ts';
import { ApiError } from './api-error.ts';

/** Styles need the nonce because Mantine writes its theme into a style element. */
const policy = (nonce: string, tiles = '', video = '') =>
  [
    "default-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    `img-src 'self' data: blob: ${tiles}`.trim(),
    `connect-src 'self' ${video}`.trim(),
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

/** Serves the built console: its assets, the API's reference page, and its one page for every other path. */
export function consoleFiles(folder: string, config: SystemConfig): Hono {
  const app = new Hono();

  // The build names each asset after its content, so a browser may keep it for good.
  app.get('/assets/:name{[\\w-]+\\.\\w+}', async (context) => {
    const name = context.req.param('name');
    const gzip = /\bgzip\b/.test(context.req.header('accept-encoding') ?? '');
    const content = await readFile(join(folder, 'assets', gzip ? `${name}.gz` : name)).catch(
      () => undefined,
    );
    if (!content) return context.notFound();
    if (gzip) context.header('Content-Encoding', 'gzip');
    return context.body(content, 200, {
      'Content-Type': getMimeType(name) ?? 'application/octet-stream',
      'Cache-Control': 'public, max-age=31536000, immutable',
      Vary: 'Accept-Encoding',
    });
  });
  app.get('/assets/*', (context) => context.notFound());

  const page = (name: string) => async (context: Context) => {
    const html = await readFile(join(folder, name), 'utf8');
    const nonce = randomBytes(16).toString('base64');
    const tiles = config.current.tileAddress ?? '';
    context.header(
      'Content-Security-Policy',
      policy(nonce, tileOrigin(tiles), socketOrigin(config.current.videoAddress)),
    );
    // A phone scans labels, takes a face photo and says where it is.
    context.header('Permissions-Policy', 'camera=(self), geolocation=(self), microphone=()');
    return context.html(
      html.replace('{{nonce}}', nonce).replace('{{tiles}}', encodeURIComponent(tiles)),
    );
  };
  app.get('/api/docs', page('api-docs.html'));
  app.all('/api/*', () => {
    throw new ApiError('no-such-call');
  });
  app.get('*', page('index.html'));
  return app;
}
