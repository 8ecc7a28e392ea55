import { useDocumentTitle } from '@mantine/hooks';
import { useWords } from '../i18n.ts';

export function usePageTitle(title: string) {
  const { t } = useWords();
  useDocumentTitle(`${title} - ${t('product.name')}`);
}
