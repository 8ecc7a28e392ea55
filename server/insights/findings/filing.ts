import { sql } from 'kysely';
import { findings } from '../../contract/resources/findings.ts';
import type { Core } from '../../core.ts';
import { bulkWriter } from '../../db/bulk-write.ts';
import type { Bit } from '../../db/column-types.ts';
import { isOneOf } from '../../db/expressions.ts';
import { newId } from '../../db/ids.ts';
import type { Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { inParts } from '../../system/pacing.ts';
import type { Evidences, Sighting } from './evidence.ts';

type Stored = Tables['findings'];

const FINDINGS_PER_COMMIT = 250;

const write = bulkWriter('findings', {
  key: 'id',
  update: ['holds', 'at', 'evidence', 'status'],
  revise: true,
});

const keyOf = ({ rule, key }: Sighting) => `${rule} ${key}`;

function newFinding({ nodeId, clock }: Core, sighting: Sighting, holds: Bit): Stored {
  const { rule, siteId, deviceId, deviceNo, at, userId = null, keyId = null } = sighting;
  const { recordId = null, otherRecordId = null, otherSiteId = null } = sighting;
  return {
    ...{ id: newId(), nodeId, revision: 1, deletedAt: null, key: keyOf(sighting), rule, holds },
    ...{ siteId, deviceId, deviceNo, userId, keyId, recordId, otherRecordId, otherSiteId },
    ...{ at, foundAt: clock.now(), evidence: JSON.stringify(sighting.evidence) },
    ...{ status: 'open', reviewerId: null, reviewedAt: null, note: null },
  };
}

async function save({ changes }: Core, tx: Tx, rows: Stored[]) {
  await write(tx.db, rows);
  changes.changed(
    tx,
    findings.name,
    rows.map(({ id }) => id),
  );
}

/** What was said of a day's earlier openings does not answer for a further one. */
function withAnother(finding: Stored, { at, evidence }: Sighting): Stored {
  if (!('count' in evidence)) return finding;
  const known: Evidences['no-order'] = JSON.parse(finding.evidence);
  const [first, , , last] = [known.first, known.last, evidence.first, evidence.last].sort();
  const merged = JSON.stringify({ ...known, count: known.count + 1, first, last });
  return { ...finding, at: Math.min(finding.at, at), evidence: merged, status: 'open' };
}

export async function fileOpenings(core: Core, tx: Tx, sightings: Sighting[]) {
  const stored = await tx.db
    .selectFrom('findings')
    .selectAll()
    .where(isOneOf('key', sightings.map(keyOf)))
    .execute();
  const byKey = new Map(stored.map((row) => [row.key, row]));
  for (const sighting of sightings) {
    const known = byKey.get(keyOf(sighting));
    byKey.set(
      keyOf(sighting),
      known ? withAnother(known, sighting) : newFinding(core, sighting, 0),
    );
  }
  await save(
    core,
    tx,
    [...byKey.values()].filter((row) => !stored.includes(row)),
  );
}

function followed(finding: Stored, sighting: Sighting | undefined): Stored {
  if (!sighting)
    return { ...finding, holds: 0, status: finding.status === 'open' ? 'over' : finding.status };
  const evidence = JSON.stringify(sighting.evidence);
  // A lost event stays lost, so only this tells that there is another.
  const isNews = sighting.rule === 'gap' && sighting.at > finding.at;
  return { ...finding, evidence, ...(isNews && { at: sighting.at, status: 'open' }) };
}

/** Brings the findings about devices into line with all that holds now. A device that moves starts afresh. */
export async function fileConditions(core: Core, sightings: Sighting[]) {
  const { reads, slowReads, writes } = core;
  const seen = new Map(sightings.map((one) => [`${keyOf(one)} ${one.siteId}`, one]));
  const sightingOf = ({ key, siteId }: Stored) => seen.get(`${key} ${siteId}`);
  const holding = await slowReads.all(
    reads.selectFrom('findings').selectAll().where('holds', '=', sql.lit(1)),
  );
  const changed = holding.filter(
    (row) => JSON.stringify(sightingOf(row)?.evidence) !== row.evidence,
  );
  for (const part of inParts(changed, FINDINGS_PER_COMMIT)) {
    await writes.run(async (tx) => {
      // Read again, since somebody may have checked one meanwhile.
      const rows = await tx.db
        .selectFrom('findings')
        .selectAll()
        .where(
          'id',
          'in',
          part.map(({ id }) => id),
        )
        .execute();
      await save(
        core,
        tx,
        rows.map((row) => followed(row, sightingOf(row))),
      );
    });
  }
  const known = new Set(holding.map(sightingOf));
  for (const part of inParts(
    [...seen.values()].filter((one) => !known.has(one)),
    FINDINGS_PER_COMMIT,
  ))
    await writes.run((tx) =>
      save(
        core,
        tx,
        part.map((one) => newFinding(core, one, 1)),
      ),
    );
}
