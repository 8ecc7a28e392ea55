import type { Icon } from '@tabler/icons-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Link } from '../views.ts';
import { useWords } from './words.ts';

export type Tone = 'good' | 'warning' | 'bad' | 'neutral';

export const Status = ({ tone, children }: { tone?: string; children: ReactNode }) => (
  <span className="status" data-tone={tone ?? 'neutral'}>
    {children}
  </span>
);

const LINK_TONES: Record<Link, Tone> = {
  online: 'good',
  offline: 'bad',
  sleeping: 'neutral',
  passive: 'neutral',
};

export function LinkStatus({ link }: { link: Link }) {
  const { t } = useWords();
  return <Status tone={LINK_TONES[link]}>{t(`link.${link}`)}</Status>;
}

type ButtonProps = ComponentProps<'button'> & { icon?: Icon; look?: 'main' | 'undo' | 'quiet' };

export const Button = ({ icon: Glyph, look, children, ...rest }: ButtonProps) => (
  <button type="button" className="button" data-look={look} {...rest}>
    {Glyph && <Glyph size={15} aria-hidden />}
    {children}
  </button>
);
