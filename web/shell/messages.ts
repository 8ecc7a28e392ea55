import { type NotificationData, notifications } from '@mantine/notifications';
import { t } from 'i18next';
import { createStore } from './store.ts';

type Placement = Pick<NotificationData, 'autoClose' | 'position'>;

/** The text is the id, so that the same message is not stacked up. */
function show(message: string, color: string, placement?: Placement) {
  notifications.show({
    id: message,
    message,
    color,
    withBorder: true,
    closeButtonProps: { 'aria-label': t('common.close') },
    ...placement,
  });
}

export const toast = {
  error: (message: string, placement?: Placement) => show(message, 'red', placement),
  hint: (message: string) => show(message, 'indigo'),
  waiting: (message: string) => show(message, 'yellow', { autoClose: 6000 }),
  success: (message: string) => show(message, 'green', { autoClose: 2500 }),
};

/** Whether the "authorization expired" notice is up. */
export const notice = createStore(false);

export const raiseNotice = () => notice.set(true);

/** Whether the last session ended because its visitor's account did. The sign-in page says so. */
export const visitOver = createStore(false);
