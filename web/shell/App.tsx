import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { useRoute } from 'wouter';
import { WALL } from '../../server/contract/screens.ts';
import { queryClient } from '../api/index.ts';
import { CrashBoundary } from './CrashBoundary.tsx';
import { ExpiredNotice } from './ExpiredNotice.tsx';
import { Guard } from './Guard.tsx';
import { readableColours, theme } from './theme.ts';

export function App({ styleNonce }: { styleNonce: string }) {
  const [isWall] = useRoute(`/${WALL}`);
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
        <ExpiredNotice />
        <CrashBoundary>
          <Guard />
        </CrashBoundary>
      </QueryClientProvider>
    </MantineProvider>
  );
}
