import { Button, Group, Progress, Text, Title } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { IconCheck } from '@tabler/icons-react';
import { Link } from 'wouter';
import type { Dashboard, SetupStep } from '../../../server/contract/figures.ts';
import type { ScreenName } from '../../../server/contract/screens.ts';
import { useWords } from '../../i18n.ts';
import { useChoices } from '../../kit/choices.ts';
import { useIsCentre } from '../../shell/session.ts';
import { useAddress } from '../links.tsx';

type Step = SetupStep | 'edge';

const DONE_AT: Record<Step, ScreenName> = {
  edge: 'central_sync',
  timeZone: 'system_configuration',
  site: 'site_administration',
  lock: 'Electronic_lock_management',
  connection: 'real_time_status',
  people: 'account_management',
  task: 'authorization_management',
  notification: 'notifications',
};

/** Absent once every step is done. Each is ticked by what is stored, and never by hand. */
export function SetupChecklist({
  steps: usual,
  canHide,
}: {
  steps: Dashboard['setup'];
  canHide: boolean;
}) {
  const { t } = useWords();
  const addressOf = useAddress();
  // A centre can have no device until it has an edge.
  const needsEdge = useIsCentre() && !!addressOf({ screen: DONE_AT.edge });
  const edges = useChoices('edges', '', needsEdge).data;
  const steps = { ...(needsEdge && edges && { edge: edges.items.length > 0 }), ...usual };
  const [isHidden, setHidden] = useLocalStorage({
    key: 'sitewarden.setup-hidden',
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const names = Object.keys(steps) as Step[];
  const left = names.filter((name) => !steps[name]);
  if (left.length === 0 || (isHidden && canHide)) return null;
  const done = names.length - left.length;
  return (
    <section className="panel setup" data-alone={!canHide} aria-label={t('setup.title')}>
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <div>
          <Title order={2} fz={18}>
            {t('setup.title')}
          </Title>
          <Text size="sm" c="dimmed">
            {t('setup.progress', { done, total: names.length })}
          </Text>
        </div>
        {canHide && (
          <Button size="xs" variant="subtle" color="gray" onClick={() => setHidden(true)}>
            {t('setup.hide')}
          </Button>
        )}
      </Group>
      <Progress
        value={(100 * done) / names.length}
        size="sm"
        my="sm"
        aria-label={t('setup.title')}
      />
      <ol>
        {(canHide ? left : names).map((name) => {
          const href = addressOf({ screen: DONE_AT[name] });
          return (
            <li key={name} data-done={steps[name]}>
              <span className="setup-mark">
                {steps[name] ? (
                  <IconCheck size={15} aria-label={t('setup.done')} />
                ) : (
                  names.indexOf(name) + 1
                )}
              </span>
              <span className="feed-text">
                <strong>{t(`setup.steps.${name}.title`)}</strong>
                <span>{t(`setup.steps.${name}.text`)}</span>
              </span>
              {href && !steps[name] && (
                <Button
                  component={Link}
                  href={href}
                  size="xs"
                  variant={name === left[0] ? 'filled' : 'default'}
                  flex="none"
                >
                  {t('setup.go')}
                </Button>
              )}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
