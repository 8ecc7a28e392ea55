import { useDocumentTitle } from '@mantine/hooks';
import { useSystemTitle } from './branding.ts';

export function usePageTitle(title: string) {
  useDocumentTitle(`${title} - ${useSystemTitle()}`);
}
