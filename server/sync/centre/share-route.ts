import type { ShareSummary } from '../../contract/sync.ts';
import { type Route, route } from '../../http/route.ts';
import { requireRow } from '../../resources/reading.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { kindOf } from '../documents.ts';
import { edgeWith } from './edges.ts';
import type { Parts } from './parts.ts';

export const shareRoute = ({ core, shares }: Parts, store: ResourceStore): Route =>
  route({
    method: 'GET',
    path: '/edges/:id/share',
    summary: 'How many of the centre’s rows an edge gets, and whether it has them all',
    access: ['sync:view'],
    async handle({ caller, id }): Promise<ShareSummary> {
      await requireRow(core.reads, store, caller, id);
      const rows: ShareSummary['rows'] = {};
      for (const { document } of await shares.of(id)) {
        const resource = kindOf(document.table)?.resource;
        if (resource && !document.row.deletedAt) rows[resource] = (rows[resource] ?? 0) + 1;
      }
      const held = (await edgeWith(core.reads, { id }))?.state.share;
      return { inStep: held === (await shares.digestsFor(id)).whole, rows };
    },
  });
