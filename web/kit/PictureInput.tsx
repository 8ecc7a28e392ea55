import { Avatar, Button, FileButton, Group, Stack, Text } from '@mantine/core';
import { IconPhoto } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { ImageField } from '../../server/contract/fields.ts';
import { imageRule } from '../../server/contract/images.ts';
import type { Text as Words } from '../../server/contract/text.ts';
import { problemOf } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { fitPicture, judgePicture } from './pictures.ts';
import { FormProblem } from './submit.tsx';

interface Props {
  field: ImageField;
  address: string | undefined;
  /** Stores the picture, or with null removes it. Without this the picture is only shown. */
  onChange?(picture: Blob | null): Promise<unknown>;
}

/** Says why a file will not do, and offers to fit it where that is only a matter of size. */
export function PictureInput({ field, address, onChange }: Props) {
  const { t, say } = useWords();
  const forgetFile = useRef<() => void>(null);
  const [refused, setRefused] = useState<{ fault: Words; fixable: boolean; file: Blob }>();
  const change = useMutation({
    async mutationFn(file: Blob | null) {
      // Or choosing the same file again would do nothing.
      forgetFile.current?.();
      const { fault, fixable = false } = file ? await judgePicture(field, file) : {};
      setRefused(file && fault ? { fault, fixable, file } : undefined);
      if (!fault) await onChange?.(file);
    },
  });
  const label = say(field.label);
  return (
    <Stack gap="xs">
      <Group wrap="nowrap">
        <Avatar src={address} alt={label} size={72} radius="md">
          <IconPhoto size={28} stroke={1.4} />
        </Avatar>
        <Stack gap={4}>
          <Text size="sm" fw={500}>
            {label}
          </Text>
          <Text size="xs" c="dimmed">
            {onChange ? say(imageRule(field)) : !address && t('picture.none')}
          </Text>
          {onChange && (
            <Group gap="xs">
              <FileButton
                resetRef={forgetFile}
                accept="image/*"
                inputProps={{ 'aria-label': label }}
                onChange={(file) => file && change.mutate(file)}
              >
                {(opener) => (
                  <Button
                    size="compact-xs"
                    variant="default"
                    loading={change.isPending}
                    {...opener}
                  >
                    {address ? t('picture.replace') : t('picture.upload')}
                  </Button>
                )}
              </FileButton>
              {address && (
                <Button size="compact-xs" variant="default" onClick={() => change.mutate(null)}>
                  {t('picture.remove')}
                </Button>
              )}
            </Group>
          )}
        </Stack>
      </Group>
      <FormProblem problem={refused ? say(refused.fault) : problemOf(change.error)} />
      {refused?.fixable && (
        <Button
          size="xs"
          variant="light"
          onClick={async () => change.mutate(await fitPicture(field, refused.file))}
        >
          {t('picture.fit')}
        </Button>
      )}
    </Stack>
  );
}
