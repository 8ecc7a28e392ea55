import type { Generated } from 'kysely';
import type { Bit, Owned, Time } from './column-types.ts';

export interface AdministrationTables {
  /** The logo, and the photos of people, of their faces at doors and of installed locks. They are small, and here they are erased with their owner. */
  images: { key: string; content: Uint8Array };

  dictionary_types: Owned & {
    name: string;
    nameEn: string | null;
    type: string;
    remark: string | null;
    builtIn: Generated<Bit>;
  };
  dictionary_entries: Owned & {
    typeId: string;
    value: string;
    label: string;
    labelEn: string | null;
    sortNo: number;
    remark: string | null;
  };

  /** People's journal entries, as the operation log shows them. */
  /** The people whom an operation's changes name. */
  operation_people: { operationId: string; accountId: string };
  operations: {
    id: string;
    /** At a centre, the edge where it was done. */
    nodeId?: string | null;
    stream: string;
    position: number;
    at: Time;
    actorId: string | null;
    address: string | null;
    action: string;
    outcome: 'done' | 'refused';
    cause: string | null;
    call: string | null;
    resource: string | null;
    targetId: string | null;
    /** Null when the target is an account, whose name is read from it and so erased with it. */
    targetName: string | null;
    targetNameEn: string | null;
    /** The site or else the account that the entry is about, which decides who may see it. */
    siteId: string | null;
    subjectId: string | null;
    /** JSON: each changed field, in both languages. */
    changes: string | null;
  };
}
