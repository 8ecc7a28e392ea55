import type { Route } from '../../http/route.ts';

/* How a centre treats each route. A call on an edge's row that nothing here names is passed on live. */

const matcher = (...patterns: string[]) => {
  const all = new RegExp(`^(?:${patterns.join('|')})$`);
  return ({ method, path }: Pick<Route, 'method' | 'path'>) => all.test(`${method} ${path}`);
};

/** These can wait for their edge: they open nothing by themselves, and their replies hold no secret. */
export const mayWait = matcher(
  '(PATCH|DELETE) /[\\w-]+/:id',
  'POST /[\\w-]+/bulk-(edit|delete)',
  'POST /(alarms|findings|authorizations|parameter-devices|firmware-rollouts|firmware-upgrades|lockdowns|reports)(/.+)?',
  'POST /work-orders(/:id/(?!sign-in).+)?',
  'POST /applications/:id/reject',
  'POST /keys/:id/(issue|hand-back|report-lost)',
  'POST /locks/(claim|release|accept|send-back|start-maintenance|complete-maintenance)',
  'POST /locks/:id/(bind|position|photo|submit)',
  'POST /(cabinets|manifests|relays|devices/:id/io|field-devices/upgrade|open-records/:id/explain|accounts/:id/erase)',
);

/** They take a right away, whatever they are given. */
export const alwaysRevokes = matcher(
  'POST /(lockdowns|authorizations/end|work-orders/:id/cancel|keys/:id/(hand-back|report-lost))',
  '(DELETE /(keys|accounts|api-tokens|authorizations)/:id|POST /(keys|accounts|api-tokens|authorizations)/bulk-delete)',
);

/** They change nothing of an edge's, though they name its rows. */
export const staysHere = matcher(
  'POST /[\\w-]+/export',
  'POST /backups/:id/link',
  '(POST|DELETE) /sites/:id/favourite',
  'POST /(locks/labels|media/:id/link|field-devices/(upgrade|configuration)-preview)',
);

/** The edge has more, or newer, than it sends. The centre answers from its copies while the edge is away. */
export const prefersEdge = matcher(
  'GET /(devices/:id/readings|controllers/:id/(history|diagnostics))',
);

/** What someone does to their own account, which its owning node keeps. */
export const changesOwnAccount = matcher(
  'POST /(login/(editPwd|profile|totp/.+)|user/resend-email)',
);

/** Their replies can be added up. Any other live call takes the rows of one edge at a time. */
export const spansEdges = matcher('POST /air-conditioners/settings');

/** A new row of these is at a site, or is a device, and so is made by an edge. */
export const MADE_AT_EDGES =
  'cabinets manifests locks gateways brokers controllers relays cameras lockdowns work-orders reports'.split(
    ' ',
  );

/** The first parts of the paths whose lists and figures the edge filter narrows. */
export const FILTERED = [
  ...MADE_AT_EDGES,
  ...'sites alarms open-records refusals commands explanations outages late-events event-gaps'.split(
    ' ',
  ),
  ...'set-aside-messages site-readings air-conditioners controller-events media video authorizations'.split(
    ' ',
  ),
  ...'revocations applications sign-ins findings energy-days field-devices parameter-devices operations'.split(
    ' ',
  ),
  ...'firmware-rollouts firmware-upgrades dashboard wall figures statistics elockManagement'.split(
    ' ',
  ),
];
