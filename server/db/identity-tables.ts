import type { Generated } from 'kysely';
import type { Bit, Owned, Time } from './column-types.ts';

export type DataScope = 'all' | 'district' | 'district-and-below' | 'sites' | 'self';

/** 0 unless it is set. */
type Flag = Generated<Bit>;

export interface IdentityTables {
  roles: Owned & {
    name: string;
    nameEn: string | null;
    identifier: string;
    dataScope: DataScope;
    manages: Bit;
    requireTotp: Bit;
    customersOnly: Bit;
    forVisitors: Bit;
    remark: string | null;
    builtIn: Flag;
  };
  menus: Owned & {
    type: 'catalog' | 'menu' | 'button';
    parentId: string | null;
    name: string;
    nameEn: string | null;
    route: string | null;
    mark: string | null;
    icon: string | null;
    sortNo: number;
    visible: Bit;
    remark: string | null;
    builtIn: Flag;
  };
  role_menus: { roleId: string; menuId: string };

  companies: Owned & {
    name: string;
    status: 'normal' | 'suspended';
    contactName: string | null;
    phone: string | null;
    remark: string | null;
  };
  /** An API token is an account too, so that scope, suspension and history treat it like one. */
  accounts: Owned & {
    kind: 'person' | 'token';
    username: string | null;
    name: string;
    phone: string | null;
    email: string | null;
    emailActivated: Flag;
    idType: string | null;
    idNumber: string | null;
    idNumberMasked: string | null;
    roleId: string;
    companyId: string | null;
    districtId: string | null;
    customerId: string | null;
    status: 'normal' | 'disabled';
    faceVerification: Flag;
    remark: string | null;
    passwordHash: string | null;
    /** A fast hash of the password, while it is a random one from a reset. */
    generatedHash: string | null;
    mustChangePassword: Flag;
    /** Sealed by the vault. */
    totpSecret: string | null;
    /** The 30-second step of the last accepted code, so that none is accepted twice. */
    totpStep: number | null;
    lifeDays: number | null;
    /** Set for a visitor. */
    expiresAt: Time | null;
    photoAt: Time | null;
    signedInAt: Time | null;
    erasedAt: Time | null;
    /** This node has erased what it held of them. */
    erasedHere: Flag;
    /** When their password was last reset, which revokes their phones' passes on every edge. */
    resetAt: Time | null;
    /** At an edge: they have authorised sites at other edges, and so a list even if it is empty here. */
    listedElsewhere: Flag;
  };
  account_sites: { accountId: string; siteId: string };

  sessions: {
    tokenHash: string;
    accountId: string;
    /** 0 for an API token that has never been used. */
    usedAt: Time;
    endsAt: Time | null;
    endsWhenIdle: Bit;
  };
  recovery_codes: { codeHash: string; accountId: string };
  mail_links: {
    tokenHash: string;
    accountId: string;
    purpose: 'reset' | 'activate';
    createdAt: Time;
  };

  /** What the applicant typed is null once it has been erased. */
  registrations: Owned & {
    username: string | null;
    name: string | null;
    company: string | null;
    phone: string | null;
    email: string | null;
    reason: string | null;
    language: string;
    passwordHash: string | null;
    status: 'pending' | 'approved' | 'rejected';
    note: string | null;
    reviewerId: string | null;
    reviewedAt: Time | null;
    accountId: string | null;
  };
}
