import { doorPhotoFields } from '../../server/contract/resources/lock-life.ts';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { useWords } from '../i18n.ts';
import { usePicture } from '../kit/picture-address.ts';
import { rowPath } from '../kit/queries.ts';

/** What the installer photographed, if anything. */
export function LockPhoto({ lock, small }: { lock: Lock; small?: boolean }) {
  const { say } = useWords();
  const address = usePicture(`${rowPath(locks, lock.id)}/photo`, lock.photoAt);
  return (
    address && (
      <img
        className="lock-photo"
        data-small={small}
        src={address}
        alt={say(doorPhotoFields.photo.label)}
      />
    )
  );
}
