import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { Resource } from '../../server/contract/resource.ts';
import type { EdgeRequest } from '../../server/contract/resources/edges.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { rowPath } from '../kit/queries.ts';
import { toast } from '../shell/messages.ts';

interface Props {
  resource: Resource;
  request: EdgeRequest;
  size?: 'xs' | 'compact-xs';
}

export function WithdrawButton({ resource, request, size = 'compact-xs' }: Props) {
  const { t } = useWords();
  const withdrawal = useMutation({
    mutationFn: () => api.call(`${rowPath(resource, request.id)}/withdraw`, { method: 'POST' }),
    onSuccess: () => toast.success(t('sync.requests.withdrawn')),
    onSettled: () => refresh(resource.name),
  });
  if (!request.mayWithdraw) return null;
  return (
    <Button
      size={size}
      variant="default"
      flex="none"
      loading={withdrawal.isPending}
      onClick={() => withdrawal.mutate()}
    >
      {t('sync.requests.withdraw')}
    </Button>
  );
}
