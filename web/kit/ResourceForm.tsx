import { Button, Stack } from '@mantine/core';
import { Fragment, type ReactNode, useState } from 'react';
import type { Fields } from '../../server/contract/fields.ts';
import { coordinateFields, takesPosition } from '../../server/contract/positions.ts';
import { inputFields, type Resource, type Row } from '../../server/contract/resource.ts';
import { CallError } from '../api/client.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { toast } from '../shell/messages.ts';
import { Dialog, DialogFoot } from './Dialog.tsx';
import { type FieldForm, FieldInput, type FormValues } from './FieldInput.tsx';
import { changesFrom, formValuesOf, ruledOut, useFieldForm } from './field-form.ts';
import { PositionInputs } from './PositionInputs.tsx';
import { rowPath } from './queries.ts';
import { useSubmit } from './submit.tsx';

type Inputs<Item> = Record<string, (form: FieldForm, row: Item | undefined) => ReactNode>;

/** How a screen's form departs from a plain grid of its fields. */
export interface FormLayout<Item> {
  size?: number;
  /** Asked for a new row, before the resource's own. */
  added?: Fields;
  /** What a new row starts with. */
  preset?: Record<string, unknown>;
  /** Fields that do not apply, given the other values. A new row is saved without them. */
  hidden?(values: FormValues): string[];
  locked?(row: Item): string[];
  /** Inputs of the screen's own: in their place in the grid, or beside it. */
  own?: Inputs<Item>;
  beside?: Inputs<Item>;
  /** Fields that one of those inputs sets along with its own. */
  covered?: string[];
  /** What stands in the grid before a field, such as a heading. */
  above?: Record<string, (values: FormValues) => ReactNode>;
  /** What is worth saying below the inputs, given their values. */
  foot?(values: FormValues, row: Item | undefined, form: FieldForm): ReactNode;
}

interface Props<Item> {
  resource: Resource;
  /** The row to edit. Without one, the form creates. */
  row?: Item;
  /** Starting values for a new row. */
  preset?: Record<string, unknown>;
  layout?: FormLayout<Item>;
  /** The row and those below it, none of which can be its parent. */
  ownBranch?: string[];
  onSaved(row: Item): void;
  onClose(): void;
}

export function ResourceForm<Item extends Row>(props: Props<Item>) {
  const { resource, row, layout = {}, onClose } = props;
  const { t, say } = useWords();
  const asked = { ...(!row && layout.added), ...resource.fields };
  const fields = { ...asked, ...(takesPosition(resource.fields) && coordinateFields) };
  const form = useFieldForm(fields, row ?? { ...layout.preset, ...props.preset });
  const [base, setBase] = useState(row);
  const hidden = [...ruledOut(fields, form.values), ...(layout.hidden?.(form.values) ?? [])];

  const saveEdit = async (edited: Item, values: FormValues) => {
    const path = rowPath(resource, edited.id);
    const changes = changesFrom(fields, edited, values);
    // A position in another system is converted as a whole.
    if (changes.coordinateSystem)
      Object.assign(changes, { longitude: values.longitude, latitude: values.latitude });
    try {
      return await api.call<Item>(path, {
        method: 'PATCH',
        json: { ...changes, revision: edited.revision },
        inline: true,
      });
    } catch (error) {
      if (!(error instanceof CallError) || error.reason !== 'changed-meanwhile') throw error;
      // Show the other person's changes under this user's own, to be looked over and saved again.
      const latest = await api.call<Item>(path, { inline: true });
      setBase(latest);
      form.setValues({ ...formValuesOf(fields, latest), ...changes });
      throw new CallError({ kind: 'refused', message: t('form.changedMeanwhile') });
    }
  };
  const { onSubmit, pending, problem } = useSubmit(form, async (values) => {
    const json = Object.fromEntries(
      Object.entries(values).filter(([name]) => !hidden.includes(name)),
    );
    const saved = base
      ? await saveEdit(base, json)
      : await api.call<Item>(`/${resource.name}`, { json, inline: true });
    refresh(resource.name);
    toast.success(t('form.saved'));
    props.onSaved(saved);
  });

  const inputs = inputFields(asked).filter(
    ([name, field]) =>
      !hidden.includes(name) &&
      !layout.beside?.[name] &&
      !layout.covered?.includes(name) &&
      !(row && field.secret === true),
  );
  const isLocked = (name: string) =>
    row && (resource.fields[name]?.fixed || layout.locked?.(row).includes(name));
  const firstEditable = inputs.find(([name]) => !isLocked(name))?.[0];
  return (
    <Dialog
      title={t(row ? 'form.edit' : 'form.add', { noun: say(resource.noun) })}
      size={layout.size ?? 640}
      onClose={onClose}
      closeOnEscape={!form.isDirty()}
    >
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          <div className={layout.beside && 'form-pair'}>
            <div className="form-grid">
              {inputs.map(([name, field]) =>
                layout.own?.[name] ? (
                  <div key={name}>{layout.own[name](form, row)}</div>
                ) : (
                  <Fragment key={name}>
                    {layout.above?.[name]?.(form.values)}
                    <FieldInput
                      form={form}
                      name={name}
                      field={field}
                      disabled={isLocked(name)}
                      focus={name === firstEditable}
                      without={name === 'parentId' ? props.ownBranch : undefined}
                    />
                    {name === 'latitude' && <PositionInputs form={form} />}
                  </Fragment>
                ),
              )}
            </div>
            {Object.entries(layout.beside ?? {}).map(([name, input]) => (
              <div key={name}>{input(form, row)}</div>
            ))}
          </div>
          {layout.foot?.(form.values, row, form)}
          <DialogFoot problem={problem} onCancel={onClose}>
            <Button type="submit" loading={pending}>
              {t('common.save')}
            </Button>
          </DialogFoot>
        </Stack>
      </form>
    </Dialog>
  );
}
