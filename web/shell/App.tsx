import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { useRoute } from 'wouter';
import { WALL } from '../../server/contract/screens.ts';
import { queryClient } from '../api/index.ts';
import { lazy } from '../kit/lazy.tsx';
import { CrashBoundary } from './CrashBoundary.tsx';
import { Guard } from './Guard.tsx';
import { notice } from './messages.ts';
import { readableColours, theme } from './theme.ts';

const ExpiredNotice = lazy(() => import('./ExpiredNotice.tsx'));

export function App({ styleNonce }: { styleNonce: string }) {
  const [isWall] = useRoute(`/${WALL}`);
  const isExpired = notice.useValue();
  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={readableColours}
      defaultColorScheme="auto"
      forceColorScheme={isWall ? 'dark' : undefined}
      getStyleNonce={() => styleNonce}
    >
      <QueryClientProvider client={queryClient}>
        <Notifications position="top-center" />
        <CrashBoundary>
          {isExpired && <ExpiredNotice />}
          <Guard />
        </CrashBoundary>
      </QueryClientProvider>
    </MantineProvider>
  );
}
