import { QueryClient } from '@tanstack/react-query';
import { currentLanguage } from '../i18n.ts';
import { storedToken } from '../shell/session.ts';
import { Client } from './client.ts';
import { edgeFilter } from './edge-filter.ts';
import { handleTrouble } from './trouble.ts';

export const api = new Client({
  baseUrl: '/api',
  token: storedToken,
  language: currentLanguage,
  edge: edgeFilter,
  onTrouble: handleTrouble,
});

/** The first part of a query's key is its resource, which is what the live stream refreshes by. */
export const queryClient = new QueryClient({
  defaultOptions: {
    // An appliance is reachable without the internet, whatever the browser believes.
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});
