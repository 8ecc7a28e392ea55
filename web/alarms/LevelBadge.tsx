import { Badge } from '@mantine/core';
import { LEVELS } from '../../server/contract/alarms.ts';
import type { Alarm } from '../../server/contract/resources/alarms.ts';
import { useWords } from '../i18n.ts';

export function LevelBadge({ level }: Pick<Alarm, 'level'>) {
  const { say } = useWords();
  return (
    level && (
      <Badge className="level" data-level={level} radius="sm" tt="none">
        {say(LEVELS[level].label)}
      </Badge>
    )
  );
}
