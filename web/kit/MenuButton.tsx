import { type ReactNode, useState } from 'react';
import { lazyWithFirstWords } from './lazy.tsx';
import type { MenuProps } from './OpenMenu.tsx';

const OpenMenu = lazyWithFirstWords(() => import('./OpenMenu.tsx'));

interface Opener {
  'aria-haspopup': 'menu';
  'aria-expanded': boolean;
  onClick(event: { currentTarget: HTMLElement }): void;
}

/** For the first screens: what places a menu is a tenth of their code, so it comes with the first click. */
export function MenuButton({
  children,
  ...menu
}: MenuProps & { children(opener: Opener): ReactNode }) {
  const [button, setButton] = useState<HTMLElement>();
  return (
    <span className="menu-button">
      {children({
        'aria-haspopup': 'menu',
        'aria-expanded': button !== undefined,
        onClick: ({ currentTarget }) => setButton(button ? undefined : currentTarget),
      })}
      {button && <OpenMenu {...menu} button={button} onClose={() => setButton(undefined)} />}
    </span>
  );
}
