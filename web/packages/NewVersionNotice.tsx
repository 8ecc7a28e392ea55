import { useLocalStorage, useSessionStorage } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { type NewVersion, PLATFORMS } from '../../server/contract/resources/packages.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { downloadFrom } from '../kit/files.ts';
import { lazy } from '../kit/lazy.tsx';
import { openDialogs } from '../kit/open-dialogs.ts';
import { toast } from '../shell/messages.ts';

const NewVersionDialog = lazy(() => import('./NewVersionDialog.tsx'));

const CHECK_EVERY_MS = 3_600_000;

const { userAgent } = navigator;
const platform = /Android/.test(userAgent)
  ? 'app'
  : /iPhone|iPad/.test(userAgent)
    ? undefined
    : 'pc';
/** A client that wraps the console names itself so. */
const installed = /\bSitewarden\/(\S+)/.exec(userAgent)?.[1];

/** A browser counts as having the version that was last downloaded in it. */
export function NewVersionNotice() {
  const { t } = useWords();
  const now = { defaultValue: '', getInitialValueInEffect: false };
  const [taken, setTaken] = useLocalStorage({ key: 'sitewarden.version-taken', ...now });
  const [skipped, setSkipped] = useLocalStorage({ key: 'sitewarden.version-skipped', ...now });
  const [putOff, setPutOff] = useSessionStorage({ key: 'sitewarden.version-put-off', ...now });
  const [isChecking, setChecking] = useState(false);
  const version = installed ?? (taken || undefined);
  const { data: info, refetch } = useQuery({
    queryKey: ['new-version', version],
    async queryFn({ signal }) {
      const path = `/version/new/${platform && PLATFORMS[platform].id}`;
      return (
        await api.call<{ info: NewVersion | null }>(path, {
          query: { version },
          signal,
          inline: true,
        })
      ).info;
    },
    refetchInterval: CHECK_EVERY_MS,
    staleTime: CHECK_EVERY_MS,
    // Not over a dialog in which someone is typing.
    enabled: () => !!platform && openDialogs() === 0,
  });
  if (!info) return null;
  const { forced } = info;
  // What was put off while it was only recommended comes back once it is forced.
  const offer = `${info.version} ${forced}`;
  if (offer === putOff || (!forced && [taken, skipped].includes(info.version))) return null;

  const later = () => setPutOff(offer);
  // The dialog may have stood open for hours, and a browser does not tell a page that a download failed.
  const download = async () => {
    setChecking(true);
    const { data: current, isError } = await refetch();
    setChecking(false);
    if (isError) return toast.error(t('newVersion.unreachable'));
    if (current?.sha256 !== info.sha256) return toast.hint(t('newVersion.withdrawn'));
    downloadFrom(current.url);
    setTaken(current.version);
    later();
  };
  return (
    <NewVersionDialog
      info={info}
      isChecking={isChecking}
      onDownload={download}
      onLater={later}
      onSkip={() => setSkipped(info.version)}
    />
  );
}
