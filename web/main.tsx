import '@mantine/core/styles.css';
import '@mantine/dates/styles.css';
import '@mantine/notifications/styles.css';
import './styles.css';
import { setNonce } from 'get-nonce';
import { createRoot } from 'react-dom/client';
import { startI18n } from './i18n.ts';
import { App } from './shell/App.tsx';

// The content security policy admits a style element only with this page's nonce.
const nonce = document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')?.content ?? '';
setNonce(nonce);

await startI18n();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App styleNonce={nonce} />);
