import { useIsFetching } from '@tanstack/react-query';
import { commands } from '../../server/contract/resources/commands.ts';
import { useWords } from '../i18n.ts';
import { usePicture } from '../kit/picture-address.ts';
import { rowPath } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { useCan } from '../shell/session.ts';

/** The face at the door beside the account's own, for a supervisor to compare. */
export function FacePhotos({ commandId }: { commandId: string }) {
  const { t, say } = useWords();
  if (!useCan()('open-records:explain')) return null;
  const path = rowPath(commands, commandId);
  return (
    <section>
      <SectionHead title={say(commands.fields.hasPhoto.label)} />
      <div className="faces">
        <Face path={`${path}/photo`} caption={t('records.faceAtDoor')} />
        <Face path={`${path}/account-photo`} caption={t('records.faceInAccount')} />
      </div>
    </section>
  );
}

export function Face({ path, caption }: { path: string; caption: string }) {
  const { t } = useWords();
  const address = usePicture(path, '');
  const loading = useIsFetching({ queryKey: ['pictures', path] }) > 0;
  return (
    <figure>
      {address ? (
        <img src={address} alt={t('records.face', { caption })} />
      ) : (
        <div>{t(loading ? 'common.loading' : 'records.noFace')}</div>
      )}
      <figcaption>{caption}</figcaption>
    </figure>
  );
}
