import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** At the other end of the title. */
  aside?: ReactNode;
  /** How many of the board's twelve columns it takes. */
  span?: number;
  className?: string;
  children: ReactNode;
}

export function Card({ title, aside, span, className = '', children }: Props) {
  return (
    <section className={`panel card ${className}`} data-span={span} aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Nothing({ children }: { children: ReactNode }) {
  return <p className="card-nothing">{children}</p>;
}
