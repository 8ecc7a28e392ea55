import { Avatar, Button, Divider, Group, Stack, Text } from '@mantine/core';
import { Fragment } from 'react';
import { optionOf } from '../../server/contract/fields.ts';
import { grantFields } from '../../server/contract/resources/accounts.ts';
import { roles } from '../../server/contract/resources/roles.ts';
import { profileFields, type User, type UserInfo } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { changesFrom, formValuesOf, useFieldForm } from '../kit/field-form.ts';
import { openDialogs } from '../kit/open-dialogs.ts';
import { FormProblem, useSubmit } from '../kit/submit.tsx';
import { useBranding } from '../shell/branding.ts';
import { toast } from '../shell/messages.ts';
import { saveUser } from '../shell/session.ts';
import { TotpSection } from './TotpSection.tsx';

export default function ProfileDialog({
  user,
  photo,
  onClose,
}: {
  user: User;
  photo?: string;
  onClose(): void;
}) {
  const { t, say } = useWords();
  const scope = optionOf(roles.fields.dataScope, user.dataScope);
  const narrowed = user.dataScope === 'all' && (user.customerName || user.authorisedSites > 0);
  const facts = [
    [grantFields.roleId, user.roleName],
    [roles.fields.dataScope, !narrowed && scope && say(scope.label)],
    [grantFields.companyId, user.companyName],
    [grantFields.districtId, user.districtName],
    [grantFields.customerId, user.customerName],
    [grantFields.siteIds, user.authorisedSites],
  ] as const;
  return (
    <Dialog title={t('profile.title')} size={600} onClose={() => openDialogs() > 1 || onClose()}>
      <Stack>
        <Group wrap="nowrap">
          <Avatar src={photo} size={56} radius="md" />
          <div>
            <Text fw={600}>{user.name}</Text>
            <Text size="sm" c="dimmed">
              {user.username}
            </Text>
          </div>
        </Group>
        <dl className="facts">
          {facts
            .filter(([, value]) => value)
            .map(([{ label }, value]) => (
              <Fragment key={say(label)}>
                <dt>{say(label)}</dt>
                <dd>{value}</dd>
              </Fragment>
            ))}
        </dl>
        <Divider />
        <ContactForm user={user} />
        <Divider />
        <TotpSection user={user} />
      </Stack>
    </Dialog>
  );
}

function ContactForm({ user }: { user: User }) {
  const { t } = useWords();
  const form = useFieldForm(profileFields, user);
  const changes = changesFrom(profileFields, user, form.values);
  const { onSubmit, pending, problem } = useSubmit(form, async () => {
    const info = await api.call<UserInfo>('/login/profile', { json: changes, inline: true });
    form.setValues(formValuesOf(profileFields, info.user));
    saveUser(info);
    toast.success(t('form.saved'));
  });
  const emailState = () => {
    if (!mail) return t('profile.noMail');
    if (!user.email) return t('profile.noAddress');
    return user.emailActivated ? t('profile.activated') : t('profile.notActivated');
  };
  const mail = useBranding()?.mail;
  return (
    <form onSubmit={onSubmit} noValidate>
      <Stack gap="sm">
        <div className="form-grid">
          <FieldInput form={form} name="phone" field={profileFields.phone} />
          <FieldInput form={form} name="email" field={profileFields.email} />
          {'email' in changes && <FieldInput form={form} name="pwd" field={profileFields.pwd} />}
        </div>
        <FormProblem problem={problem} />
        <Group justify="space-between" wrap="nowrap">
          <Text size="xs" c="dimmed">
            {emailState()}
          </Text>
          <Button
            type="submit"
            size="xs"
            flex="none"
            loading={pending}
            disabled={Object.keys(changes).length === 0}
          >
            {t('common.save')}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
