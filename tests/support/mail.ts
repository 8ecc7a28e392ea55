import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished } from 'vitest';

const LOGIN = { username: 'postmaster', password: 'smtp p@ss 密码' };

/** A real SMTP server on loopback. It wants STARTTLS, with a self-signed certificate, and a password. */
export async function startMailServer(options = {}) {
  const inbox = [];
  const server = new SMTPServer({
    logger: false,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      username === LOGIN.username && password === LOGIN.password
        ? done(null, { user: username })
        : done(new Error('Invalid login')),
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith('nobody@') ? new Error('No such user') : null),
    async onData(stream, { envelope, secure }, done) {
      const { subject, text, html, from } = await PostalMime.parse(await buffer(stream));
      const link = /http\S+/.exec(text)?.[0];
      const to = envelope.rcptTo.map(({ address }) => address);
      inbox.push({ to, from, subject, text, html, secure, link, token: link?.split('=')[1] });
      done();
    },
    ...options,
  });
  // A client that refuses the certificate hangs up in the middle of the handshake.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve));
  onTestFinished(close);

  let read = 0;
  return {
    inbox,
    close,
    settings: {
      host: '127.0.0.1',
      port: server.server.address().port,
      security: 'starttls',
      anyCertificate: true,
      fromAddress: 'doors@example.test',
      ...LOGIN,
    },
    /** Waits for the next message. */
    async next() {
      await expect.poll(() => inbox.length).toBeGreaterThan(read);
      return inbox[read++];
    },
  };
}

/** A mail server that the appliance has been told of. */
export async function configureMail(admin) {
  const mail = await startMailServer();
  await admin.post('/email-config/modify', mail.settings);
  return mail;
}
