import { Menu } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';

interface Entry {
  label: string;
  icon?: ReactNode;
  aside?: ReactNode;
  isCurrent?: boolean;
  /** It has a line above it. */
  isApart?: boolean;
  /** What it does, or the address that it opens. With neither it is disabled. */
  action: (() => void) | string | undefined;
}

export interface MenuProps {
  label: string;
  heading?: string;
  align?: 'start' | 'end';
  entries: Entry[];
}

interface Props extends MenuProps {
  button: HTMLElement;
  onClose(): void;
}

export default function OpenMenu({
  label,
  heading,
  align = 'end',
  entries,
  button,
  onClose,
}: Props) {
  const close = () => {
    button.focus();
    onClose();
  };
  return (
    <Menu opened onClose={close} returnFocus={false} position={`bottom-${align}`} shadow="md">
      <Menu.Target>
        <span className="menu-anchor" aria-hidden />
      </Menu.Target>
      <Menu.Dropdown aria-label={label} aria-labelledby={undefined}>
        {heading && <Menu.Label>{heading}</Menu.Label>}
        {entries.map(({ label: words, icon, aside, isCurrent, isApart, action }) => {
          const look = {
            leftSection: icon,
            rightSection: aside,
            'aria-current': isCurrent,
            children: words,
          };
          return (
            <Fragment key={words}>
              {isApart && <Menu.Divider />}
              {typeof action === 'string' ? (
                <Menu.Item {...look} component={Link} href={action} />
              ) : (
                <Menu.Item {...look} disabled={!action} onClick={() => action?.()} />
              )}
            </Fragment>
          );
        })}
      </Menu.Dropdown>
    </Menu>
  );
}
