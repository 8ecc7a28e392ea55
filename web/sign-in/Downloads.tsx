import { Anchor, Button, Image, Popover, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Branding } from '../../server/contract/settings.ts';
import { useWords } from '../i18n.ts';

const SIDE_PX = 180;

/** The app and the mini-program, for whichever is configured. */
export default function Downloads({ app, miniProgram }: Pick<Branding, 'app' | 'miniProgram'>) {
  const { t } = useWords();
  return (
    <>
      {app && (
        <Offer label={t('downloads.app')}>
          <AppCode {...app} />
        </Offer>
      )}
      {miniProgram && (
        <Offer label={t('downloads.miniProgram')}>
          <Image src={miniProgram} w={SIDE_PX} bg="white" alt={t('downloads.miniProgramCode')} />
          <Text size="xs">{t('downloads.scanMiniProgram')}</Text>
        </Offer>
      )}
    </>
  );
}

function Offer({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Popover position="top" shadow="md" withArrow trapFocus returnFocus>
      <Popover.Target>
        <Anchor component="button" type="button" size="sm">
          {label}
        </Anchor>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs" align="center" maw={SIDE_PX + 40} ta="center">
          {children}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function AppCode({ name, version, url }: NonNullable<Branding['app']>) {
  const { t } = useWords();
  const code = useQuery({
    queryKey: ['app-code', url],
    queryFn: async () =>
      (await import('qrcode')).default.toDataURL(location.origin + url, {
        margin: 2,
        width: 2 * SIDE_PX,
      }),
    staleTime: 'static',
  });
  return (
    <>
      <Image src={code.data} w={SIDE_PX} h={SIDE_PX} alt={t('downloads.appCode')} />
      <Text size="xs" className="breakable">
        {t('downloads.forAndroid', { name, version })}
      </Text>
      <Button component="a" href={url} download size="xs">
        {t('media.download')}
      </Button>
    </>
  );
}
