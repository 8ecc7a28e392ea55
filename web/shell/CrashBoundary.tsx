import { Button } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { t } from 'i18next';
import { Component, type ReactNode } from 'react';
import { Placeholder } from '../kit/Placeholder.tsx';

/** Most often this catches a screen whose code could not be fetched, as after an upgrade. */
export class CrashBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override render() {
    if (!this.state.crashed) return this.props.children;
    return (
      <Placeholder
        icon={IconAlertTriangle}
        title={t('shell.crashed')}
        text={t('shell.crashedHint')}
      >
        <Button onClick={() => location.reload()}>{t('shell.reload')}</Button>
      </Placeholder>
    );
  }
}
