import './styles/base.css';
import './styles/layout.css';
import './styles/scene.css';
import './styles/cards.css';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { startWords } from './words.ts';

await startWords();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
