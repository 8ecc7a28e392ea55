import type { Branding } from '../../server/contract/settings.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { createStore, readStored } from './store.ts';

const STORAGE_KEY = 'sitewarden.branding';

/** Stored, so that a page is titled rightly before the appliance has answered. */
const store = createStore(readStored<Branding>(STORAGE_KEY));

export const useBranding = store.useValue;

export async function refreshBranding() {
  const branding = await api.call<Branding>('/home/getTitle', { method: 'POST', inline: true });
  localStorage.setItem(STORAGE_KEY, JSON.stringify(branding));
  store.set(branding);
}

export function useSystemTitle(): string {
  const { t, language } = useWords();
  const branding = useBranding();
  return (language === 'zh-CN' ? branding?.titleZh : branding?.titleEn) ?? t('product.name');
}
