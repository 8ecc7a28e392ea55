import { Alert, Anchor } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { Link } from 'wouter';
import { useWords } from '../i18n.ts';
import { useSession } from '../shell/session.ts';

/** Why keys and phones are getting no passes. Everyone is told, since anyone may be asked. */
export function HoldBanner() {
  const { t } = useWords();
  const { holds = [], routes = [] } = useSession() ?? {};
  return holds.map((hold) => (
    <Alert
      key={hold}
      className="banner"
      color="yellow"
      py="xs"
      mb="sm"
      icon={<IconAlertTriangle size={18} />}
    >
      {t(`health.holds.${hold}`)}{' '}
      {routes.includes('system_health') && (
        <Anchor component={Link} href="~/system_health" size="sm" underline="always" c="inherit">
          {t('health.holds.open')}
        </Anchor>
      )}
    </Alert>
  ));
}
