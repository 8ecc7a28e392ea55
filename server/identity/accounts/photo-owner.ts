import { sql } from 'kysely';
import { text } from '../../contract/text.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import { invalidField } from '../../http/api-error.ts';
import { visibleRows } from '../../resources/scoped-rows.ts';
import type { ResourceStore } from '../../resources/store.ts';
import type { Viewer } from '../rights.ts';

const NOBODY = text(
  'No account that you can see has the ID number in this file’s name',
  '没有找到证件号码与文件名一致的账号',
);
const SEVERAL = text(
  'More than one account has this ID number. Upload the photo on the account itself',
  '有多个账号使用该证件号码，请在账号详情中单独上传',
);

/** The number may stand beside a person's name or a copy's count, as in “张三_110105….jpg”. */
export async function ownerOfPhoto(
  db: Db,
  accounts: ResourceStore,
  viewer: Viewer,
  fileName: string,
) {
  const stem = fileName
    .slice(-255)
    .normalize('NFKC')
    .toUpperCase()
    .replace(/(\.JPE?G|\.PNG)+$/, '');
  const numbers = [stem.replace(/\s/g, ''), ...(stem.match(/[A-Z\d]{5,}/g) ?? [])];
  const [owner, other] = await visibleRows(db, accounts, viewer.scope)
    .select(sql.ref<string>('accounts.id').as('id'))
    .where(isOneOf('accounts.idNumber', numbers))
    .limit(2)
    .execute();
  if (!owner || other) throw invalidField('photo', owner ? SEVERAL : NOBODY);
  return owner.id;
}
