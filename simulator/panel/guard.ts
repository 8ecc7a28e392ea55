import type { MiddlewareHandler } from 'hono';

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors'].map((name) => `${name} 'none'`),
].join('; ');

const HEADERS = {
  'Content-Security-Policy': POLICY,
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

export const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);

/**
 * Keeps other web pages out. One whose name has been pointed at this machine is known by that name,
 * unless the panel is on a network, where its secret path keeps it out instead.
 */
export const guard =
  (isOnLoopback: boolean): MiddlewareHandler =>
  async (context, next) => {
    const { req } = context;
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const { hostname, origin } = new URL(req.url);
    if (isOnLoopback && !isLoopback(hostname))
      return context.json({ error: 'Open the panel at the address that was printed' }, 403);
    if (req.method === 'GET' || req.method === 'HEAD') return next();
    if ((req.header('Origin') ?? origin) !== origin)
      return context.json({ error: 'Only the panel’s own page may act' }, 403);
    // No form can send this type, and no script of another page without asking first.
    if (!/^application\/json\s*(;|$)/i.test(req.header('Content-Type') ?? ''))
      return context.json({ error: 'Send the action as application/json' }, 415);
    return next();
  };
