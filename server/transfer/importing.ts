import type { ValuesOf } from '../contract/fields.ts';
import { inputFields } from '../contract/resource.ts';
import { text } from '../contract/text.ts';
import type { ImportResult, importFields } from '../contract/transfer.ts';
import type { Caller } from '../identity/sessions.ts';
import type { ResourceStore } from '../resources/store.ts';
import { UnusableFile } from '../sheets/cells.ts';
import { Import } from './import.ts';
import { markedWorkbook } from './marked.ts';
import { type Parts, vocabularyFor } from './parts.ts';
import type { Step } from './plan.ts';
import { ImportRefusal, previewOf, refusalOf, stepsOf } from './report.ts';
import { template } from './template.ts';

export async function templateFor(
  parts: Parts,
  store: ResourceStore,
  caller: Caller,
  timeZone: string | null,
) {
  return template(store, await vocabularyFor(parts, store.resource.fields, caller, timeZone));
}

/** The three things that can be asked of an uploaded file. */
export class Importing {
  constructor(
    private readonly parts: Parts,
    private readonly store: ResourceStore,
    private readonly caller: Caller,
    private readonly options: ValuesOf<typeof importFields>,
    private readonly inTurn: <Result>(job: () => Promise<Result>) => Promise<Result>,
  ) {}

  async preview() {
    return previewOf(await this.staged((staged) => staged.rehearse()));
  }

  async marked() {
    return markedWorkbook(await this.staged((staged) => staged.rehearse()));
  }

  async publish(): Promise<ImportResult> {
    const published = await this.staged((staged) => staged.publish(this.options.digest));
    if (published.isRefused) throw refusalOf(published);
    const created = stepsOf(published, 'created');
    const download = this.options.issueSecrets ? await this.offerSecrets(created) : undefined;
    return { created: created.length, updated: stepsOf(published, 'updated').length, download };
  }

  private staged(then: (staged: Import) => Promise<void>): Promise<Import> {
    return this.inTurn(async () => {
      try {
        const staged = await Import.stage(this.parts, this.store, this.caller, this.options);
        await then(staged);
        return staged;
      } catch (error) {
        if (!(error instanceof UnusableFile)) throw error;
        const { row = null, column = null, sheets } = error.where;
        const message = error.words[this.caller.language];
        throw new ImportRefusal(error.words, [{ row, column, message }], sheets);
      }
    });
  }

  /** Those that were made here, and not those that the file brought. */
  private async offerSecrets(created: Step[]): Promise<string | undefined> {
    const { resource, rules } = this.store;
    const [name, field] =
      inputFields(resource.fields).find(([, { secret }]) => secret === true) ?? [];
    const key = rules?.unique ?? '';
    const keyField = resource.fields[key];
    if (!name || !field || !keyField) return undefined;
    const rows = created
      .filter(({ values, write }) => !values[name] && write?.issued?.shownOnce)
      .map(({ values, write }) => [String(values[key]), String(write?.issued?.shownOnce?.[name])]);
    if (rows.length === 0) return undefined;
    const headings = [keyField.label, name === 'secret' ? text('Secret', '密钥') : field.label];
    return this.parts.downloads.offer(this.caller.accountId, {
      name: resource.noun,
      headings,
      rows,
    });
  }
}
