import { edges } from '../../server/contract/resources/edges.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';

export default function SyncPage() {
  return <ResourceScreen resource={edges} searchHint="" empty={{ title: '', text: '' }} />;
}
