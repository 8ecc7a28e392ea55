import { IconKey, IconUserCheck, IconUserOff } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { isManageable } from '../../server/contract/resource.ts';
import { type Account, accounts, resetFields } from '../../server/contract/resources/accounts.ts';
import type { Call } from '../api/client.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { isFromCentre } from '../kit/keepers.tsx';
import { rowPath } from '../kit/queries.ts';
import { DetailAction, RowAction } from '../kit/RowAction.tsx';
import { ShownOnceDialog } from '../kit/ShownOnceDialog.tsx';
import { toast } from '../shell/messages.ts';
import { useCan, useSession } from '../shell/session.ts';
import { EraseDialog } from './EraseDialog.tsx';
import { LogButtons } from './LogButtons.tsx';

/** Each asks for confirmation, then makes this call on the account. */
const SIMPLE = {
  disable: ['', { method: 'PATCH', json: { status: 'disabled' } }],
  enable: ['', { method: 'PATCH', json: { status: 'normal' } }],
  totpOff: ['/totp', { method: 'DELETE' }],
  activate: ['/activate-email', { method: 'POST' }],
} satisfies Record<string, [path: string, Call]>;

type Action = keyof typeof SIMPLE | 'reset' | 'erase';

const ROW_ICONS = { reset: IconKey, disable: IconUserOff, enable: IconUserCheck };

/** What a manager can do to an account besides editing it: the buttons, and their dialogs. */
export function useAccountActions() {
  const { t } = useWords();
  const can = useCan();
  const ownId = useSession()?.user.id;
  const [task, setTask] = useState<{ action: Action; account: Account }>();
  const [issued, setIssued] = useState<{ username: string; password: string }>();
  const close = () => setTask(undefined);

  const actionsOn = (account: Account): Action[] => {
    if (!isManageable(account)) return [];
    const { id, status, totp, email, emailActivated } = account;
    const other = id !== ownId;
    const offered: Record<Action, unknown> = {
      reset: other && can('accounts:reset'),
      disable: other && can('accounts:edit') && status === 'normal',
      enable: can('accounts:edit') && status === 'disabled',
      totpOff: other && can('accounts:reset') && totp,
      activate: can('accounts:edit') && email && !emailActivated,
      erase: other && can('accounts:erase'),
    };
    return (Object.keys(offered) as Action[]).filter(
      (action) => offered[action] && (action === 'disable' || !isFromCentre(account)),
    );
  };
  const button = (action: Action, account: Account) => ({
    label: t(`accounts.${action}.label`),
    onClick: () => setTask({ action, account }),
  });
  const showPassword = ({ username, password }: { username: string; password: string | null }) =>
    password ? setIssued({ username, password }) : undefined;

  const taskDialog = (action: Action, account: Account): ReactNode => {
    if (action === 'erase') return <EraseDialog account={account} onClose={close} />;
    const words = {
      title: t(`accounts.${action}.title`, { name: account.name }),
      action: t(`accounts.${action}.label`),
      onClose: close,
    };
    const done = () => {
      close();
      refresh(accounts.name);
      toast.success(t('form.saved'));
    };
    if (action === 'reset') {
      const reset = async (json: object) => {
        const { password } = await api.call<{ password: string | null }>(
          `/user/reset/${account.id}`,
          { json, inline: true },
        );
        done();
        showPassword({ username: account.username, password });
      };
      return (
        <FieldsDialog
          {...words}
          text={t('accounts.reset.text')}
          fields={resetFields}
          onSend={reset}
        />
      );
    }
    const [path, call] = SIMPLE[action];
    const confirm = () =>
      api.call(rowPath(accounts, account.id) + path, { ...call, inline: true }).then(done);
    return (
      <ConfirmDialog
        {...words}
        harmless={action === 'enable' || action === 'activate'}
        onConfirm={confirm}
      >
        {t(`accounts.${action}.text`)}
      </ConfirmDialog>
    );
  };

  return {
    showPassword,
    inRow: (account: Account) =>
      actionsOn(account).map(
        (action) =>
          (action === 'reset' || action === 'disable' || action === 'enable') && (
            <RowAction key={action} icon={ROW_ICONS[action]} {...button(action, account)} />
          ),
      ),
    inDetails: (account: Account) => (
      <>
        <LogButtons id={account.id} />
        {actionsOn(account).map((action) => (
          <DetailAction key={action} {...button(action, account)} />
        ))}
      </>
    ),
    dialog: issued ? (
      <ShownOnceDialog
        title={t('accounts.passwordTitle', { username: issued.username })}
        text={t('accounts.passwordText')}
        secret={issued.password}
        onClose={() => setIssued(undefined)}
      />
    ) : (
      task && taskDialog(task.action, task.account)
    ),
  };
}
