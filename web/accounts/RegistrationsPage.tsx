import { Button, Group } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useState } from 'react';
import { type Registration, registrations } from '../../server/contract/resources/registrations.ts';
import { useWords } from '../i18n.ts';
import { FieldValue } from '../kit/FieldValue.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { useCan } from '../shell/session.ts';
import { type Review, ReviewDialog } from './ReviewDialog.tsx';

export default function RegistrationsPage() {
  const { t, say } = useWords();
  const mayReview = useCan()('registrations:review');
  const [review, setReview] = useState<Review>();
  const buttons = (size: 'xs' | 'compact-xs') => (registration: Registration) =>
    mayReview &&
    registration.status === 'pending' &&
    (['approve', 'reject'] as const).map((verdict) => (
      <Button
        key={verdict}
        size={size}
        mr={4}
        variant={verdict === 'approve' ? 'light' : 'default'}
        onClick={() => setReview({ registration, verdict })}
      >
        {t(`registrations.${verdict}.label`)}
      </Button>
    ));
  const username = (registration: Registration) => (
    <Group component="span" gap={4} wrap="nowrap">
      <FieldValue resource={registrations} name="username" row={registration} />
      {registration.usernameTaken && (
        <IconAlertTriangle
          size={15}
          color="var(--warning)"
          role="img"
          title={say(registrations.fields.usernameTaken.label)}
        />
      )}
    </Group>
  );
  return (
    <>
      <ResourceScreen<Registration>
        resource={registrations}
        searchHint={t('registrations.search')}
        empty={{ title: t('registrations.empty'), text: t('registrations.emptyHint') }}
        renderers={{ username }}
        omitted={['usernameTaken']}
        deleteWords={{ text: t('registrations.deleteText') }}
        rowActions={buttons('compact-xs')}
        detailActions={buttons('xs')}
      />
      {review && <ReviewDialog {...review} onClose={() => setReview(undefined)} />}
    </>
  );
}
