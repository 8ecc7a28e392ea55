import '@mantine/core/styles.css';
import '@mantine/dates/styles.css';
import '@mantine/notifications/styles.css';
import '@mantine/spotlight/styles.css';
import './styles/base.css';
import './styles/shell.css';
import './styles/kit.css';
import './styles/screens.css';
import './styles/estate.css';
import './styles/doors.css';
import './styles/equipment.css';
import './styles/alarms.css';
import './styles/map.css';
import './styles/video.css';
import './styles/updates.css';
import './styles/insights.css';
import './styles/charts.css';
import './styles/wall.css';
import './styles/sync.css';
import './styles/health.css';
import { setNonce } from 'get-nonce';
import { createRoot } from 'react-dom/client';
import { startI18n } from './i18n.ts';
import { App } from './shell/App.tsx';
import { refreshBranding } from './shell/branding.ts';
import { setSize } from './shell/size.ts';

// The content security policy admits a style element only with this page's nonce.
const nonce = document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')?.content ?? '';
setNonce(nonce);

setSize();
await startI18n();
refreshBranding().catch(() => {});
const root = document.getElementById('root');
if (root) createRoot(root).render(<App styleNonce={nonce} />);
