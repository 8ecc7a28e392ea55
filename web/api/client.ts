import {
  Code,
  type Envelope,
  type FailureData,
  ResultCode,
} from '../../server/contract/envelope.ts';
import { EDGE_FILTER, type Pending } from '../../server/contract/sync.ts';

const TIMEOUT_MS = 50_000;
const ZERO_WIDTH = /[\u200b-\u200d\u2060\ufeff]/g;
const LEGACY_SUCCESS = [0, 1, 2];
/** These carry code 4003, but the screen is still the user's, and going back would lose their input. */
const EXPLAINED_IN_PLACE = ['beyond-own-rights', 'password-change-required', 'totp-setup-required'];

type Parameters = Record<string, string | number | boolean | null | undefined>;

export interface Call {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  query?: Parameters;
  json?: unknown;
  /** Form-encoded, or multipart when it is FormData. */
  form?: Parameters | FormData;
  signal?: AbortSignal;
  /** The caller shows ordinary failures in place, so no toast is wanted for them. */
  inline?: boolean;
  /**
   * For a notice above whatever screen is open. Nobody may miss it for having left the edge filter
   * on, or be turned away from the screen because it is refused.
   */
  isNotice?: boolean;
  /** Told how much of a file has come so far. */
  onBytes?(received: number): void;
}

/** A call that a centre has queued. It is thrown, so that no caller can take it for done. */
export interface Deferral {
  kind: 'pending';
  message: string;
  requestIds: string[];
  /** When the call was made, by `performance.now()`. */
  calledAt: number;
}

/** Everything that can go wrong with a call, for the shell to act on. */
export type Trouble =
  | {
      kind:
        | 'session-ended'
        | 'no-token'
        | 'forbidden'
        | 'authorization-expired'
        | 'timeout'
        | 'cancelled';
    }
  | { kind: 'refused' | 'transport' | 'service-error'; message?: string }
  | Deferral;

export class CallError extends Error {
  constructor(
    readonly trouble: Trouble,
    readonly data: Partial<FailureData> = {},
  ) {
    super(('message' in trouble && trouble.message) || trouble.kind);
  }

  get reason() {
    return this.data.reason;
  }

  get errors() {
    return this.data.errors ?? [];
  }
}

export const isDeferred = (error: unknown) =>
  error instanceof CallError && error.trouble.kind === 'pending';

interface Host {
  baseUrl: string;
  token(): string | undefined;
  language(): string;
  /** The edge to which a centre is to narrow its answers. */
  edge?(): string | undefined;
  onTrouble(error: CallError, call: Call): void;
}

/** The reply convention of the `.do` calls. */
interface LegacyReply {
  result_code: number;
  err_msg?: string;
}

/** The one way in which the console calls the appliance. */
export class Client {
  private pending = new AbortController();

  constructor(private readonly host: Host) {}

  get headers(): Record<string, string> {
    return this.headersFor({});
  }

  private headersFor({ isNotice }: Call): Record<string, string> {
    const [token, edge] = [this.host.token(), !isNotice && this.host.edge?.()];
    return {
      language: this.host.language(),
      ...(token && { 'X-token': token }),
      ...(edge && { [EDGE_FILTER]: edge }),
    };
  }

  call<Data>(path: string, call: Call = {}): Promise<Data> {
    const calledAt = performance.now();
    return this.send(
      path,
      call,
      async (response) => unwrap(await readJson(response), calledAt) as Data,
    );
  }

  /** For a call that answers with a file, which may take as long as it keeps coming. Its name is in the headers. */
  file(path: string, call: Call = {}): Promise<File> {
    return this.send(path, call, async (response, restartTimeout) => {
      const type = response.headers.get('content-type') ?? '';
      if (!response.ok || type.includes('application/json'))
        unwrap(await readJson(response.clone()));
      let received = 0;
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
          restartTimeout();
          received += chunk.length;
          call.onBytes?.(received);
          controller.enqueue(chunk);
        },
      });
      const content = await new Response(response.body?.pipeThrough(counter)).blob();
      return new File([content], fileName(response.headers), { type });
    });
  }

  /** Sends a large file, as the whole body or in a form, with no time limit. Fetch cannot tell how far it has come. */
  async upload<Data>(
    path: string,
    body: Blob | FormData,
    onProgress: (share: number) => void,
    signal?: AbortSignal,
  ): Promise<Data> {
    const request = new XMLHttpRequest();
    request.open('POST', this.url(path));
    for (const [name, value] of Object.entries(this.headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    signal?.addEventListener('abort', () => request.abort());
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(body);
    });
    if (signal?.aborted) throw new CallError({ kind: 'cancelled' });
    try {
      return unwrap(
        await readJson(new Response(request.responseText, { status: request.status || 503 })),
      ) as Data;
    } catch (error) {
      if (error instanceof CallError) this.host.onTrouble(error, { inline: true });
      throw error;
    }
  }

  url(path: string, query: Parameters = {}): string {
    const parameters = encode(query, (value) => value.replace(ZERO_WIDTH, '')).toString();
    return `${this.host.baseUrl}${path.replace(ZERO_WIDTH, '')}${parameters && `?${parameters}`}`;
  }

  private async send<Result>(
    path: string,
    call: Call,
    read: (response: Response, restartTimeout: () => void) => Promise<Result>,
  ): Promise<Result> {
    const request = new AbortController();
    const cancellers = [this.pending.signal, call.signal];
    const cancel = () => request.abort(new CallError({ kind: 'cancelled' }));
    for (const signal of cancellers) signal?.addEventListener('abort', cancel);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restartTimeout = () => {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(new CallError({ kind: 'timeout' })), TIMEOUT_MS);
    };
    restartTimeout();
    try {
      const { json, form } = call;
      const body =
        json !== undefined
          ? JSON.stringify(json)
          : form instanceof FormData
            ? form
            : form && encode(form);
      const headers = {
        ...this.headersFor(call),
        ...(json !== undefined && { 'Content-Type': 'application/json' }),
      };
      const method = call.method ?? (body ? 'POST' : 'GET');
      return await read(
        await fetch(this.url(path, call.query), { method, headers, body, signal: request.signal }),
        restartTimeout,
      );
    } catch (thrown) {
      const cause = request.signal.aborted ? request.signal.reason : thrown;
      const message = cause instanceof Error ? cause.message : undefined;
      const error =
        cause instanceof CallError ? cause : new CallError({ kind: 'transport', message });
      if (error.trouble.kind === 'session-ended') this.cancelPending();
      this.host.onTrouble(error, call);
      throw error;
    } finally {
      clearTimeout(timer);
      for (const signal of cancellers) signal?.removeEventListener('abort', cancel);
    }
  }

  cancelPending() {
    this.pending.abort();
    this.pending = new AbortController();
  }
}

function encode(parameters: Parameters, clean = (value: string) => value): URLSearchParams {
  const present = Object.entries(parameters).filter(
    ([, value]) => value !== undefined && value !== null,
  );
  return new URLSearchParams(present.map(([name, value]) => [name, clean(String(value))]));
}

async function readJson(response: Response): Promise<Envelope | LegacyReply> {
  const reply = await response.json().catch(() => undefined);
  if (typeof reply === 'object' && reply !== null && ('code' in reply || 'result_code' in reply))
    return reply;
  // Such as a proxy's own error page.
  throw new CallError({ kind: 'transport', message: `HTTP ${response.status}` });
}

function unwrap(reply: Envelope | LegacyReply, calledAt = performance.now()): unknown {
  if ('result_code' in reply) {
    const code = Number(reply.result_code);
    if (LEGACY_SUCCESS.includes(code)) return reply;
    if (code === ResultCode.authorizationExpired)
      throw new CallError({ kind: 'authorization-expired' });
    throw new CallError({ kind: 'service-error', message: reply.err_msg });
  }
  if (reply.code === Code.success) return reply.data;
  if (reply.code === Code.pending) {
    const { requestIds } = reply.data as Pending;
    throw new CallError({ kind: 'pending', message: reply.message, requestIds, calledAt });
  }
  const data = (reply.data ?? {}) as Partial<FailureData>;
  if (reply.code === Code.sessionEnded) throw new CallError({ kind: 'session-ended' }, data);
  if (reply.code === Code.noToken) throw new CallError({ kind: 'no-token' });
  if (reply.code === Code.forbidden && !EXPLAINED_IN_PLACE.includes(data.reason ?? ''))
    throw new CallError({ kind: 'forbidden' }, data);
  throw new CallError({ kind: 'refused', message: reply.message }, data);
}

function fileName(headers: Headers): string {
  const described = `${headers.get('content-disposition')};${headers.get('content-type')}`;
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(described);
  const name = (encoded ?? /filename="?([^";]+)/i.exec(described))?.[1] ?? 'download';
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
