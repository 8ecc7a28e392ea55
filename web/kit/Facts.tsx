import { Fragment } from 'react';
import type { Resource, Row } from '../../server/contract/resource.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, type Renderers } from './FieldValue.tsx';

interface Props<Item> {
  resource: Resource;
  row: Item;
  fields: string[];
  renderers?: Renderers<Item>;
}

/** Labels and values, in the order of the declaration. */
export function Facts<Item extends Row>({ fields, ...shown }: Props<Item>) {
  const { say } = useWords();
  return (
    <dl className="facts">
      {Object.entries(shown.resource.fields)
        .filter(([name]) => fields.includes(name))
        .map(([name, { label }]) => (
          <Fragment key={name}>
            <dt>{say(label)}</dt>
            <dd>
              <FieldValue name={name} {...shown} />
            </dd>
          </Fragment>
        ))}
    </dl>
  );
}
