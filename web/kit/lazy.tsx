import { type ComponentType, useEffect, useState } from 'react';
import { loadAllWords } from '../i18n.ts';

/**
 * A component whose code is fetched when it is first shown, with `Waiting` in its place until then.
 * React's own `lazy` would keep that up for 300 ms, however soon the code came. A failure is thrown.
 */
export function lazyWithFirstWords<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Waiting: ComponentType = () => null,
) {
  let loaded: ComponentType<Props> | undefined;

  return function Lazy(props: Props) {
    const [{ Loaded }, setState] = useState({ Loaded: loaded });
    const [failure, setFailure] = useState<{ error: unknown }>();
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (module) => {
          loaded = module.default;
          setState({ Loaded: loaded });
        },
        (error) => setFailure({ error }),
      );
    }, [Loaded]);
    // Here and not in a state updater, which Preact calls at once, beyond any boundary's reach.
    if (failure) throw failure.error;
    return Loaded ? <Loaded {...props} /> : <Waiting />;
  };
}

/** The same for any part but those that `scripts/first-words.js` names. */
export const lazy: typeof lazyWithFirstWords = (load, Waiting) =>
  lazyWithFirstWords(async () => (await Promise.all([load(), loadAllWords()]))[0], Waiting);
