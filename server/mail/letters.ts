import { text } from '../contract/text.ts';
import type { Letter } from './mailer.ts';

const asIs = (words: string) => text(words, words);

export const testLetter: Letter = {
  subject: text('Test message', '测试邮件'),
  paragraphs: [text('Your mail settings work.', '您的邮件配置可以正常使用。')],
};

export const resetLetter = (username: string, link: string, minutes: number): Letter => ({
  subject: text('Reset your password', '重置密码'),
  paragraphs: [
    text(
      `Someone asked to reset the password of the account ${username}. This link lets you choose a new one. It works once, for ${minutes} minutes.`,
      `有人申请重置账号 ${username} 的密码。请通过以下链接设置新密码，链接 ${minutes} 分钟内有效，且只能使用一次。`,
    ),
    asIs(link),
    text(
      'If it was not you, do nothing: your password stays as it is.',
      '如非本人操作，请忽略此邮件，您的密码不会改变。',
    ),
  ],
});

export const activationLetter = (link: string, hours: number): Letter => ({
  subject: text('Activate your email address', '激活邮箱'),
  paragraphs: [
    text(
      `Open this link within ${hours} hours to confirm that this address is yours.`,
      `请在 ${hours} 小时内打开以下链接，确认此邮箱属于您。`,
    ),
    asIs(link),
    text('If you did not ask for it, do nothing.', '如非本人操作，请忽略此邮件。'),
  ],
});

const noteParagraph = (note: string | null) =>
  note ? [text(`The reviewer’s note: ${note}`, `审核意见：${note}`)] : [];

export const approvalLetter = (username: string, address: string, note: string | null): Letter => ({
  subject: text('Your registration is approved', '注册申请已通过'),
  paragraphs: [
    text(
      `You can now sign in as ${username}, with the password that you chose.`,
      `您现在可以使用用户名 ${username} 和注册时设置的密码登录。`,
    ),
    asIs(`${address}/login`),
    ...noteParagraph(note),
  ],
});

export const rejectionLetter = (note: string): Letter => ({
  subject: text('Your registration was rejected', '注册申请未通过'),
  paragraphs: [
    text('No account has been created for you.', '系统未为您开通账号。'),
    ...noteParagraph(note),
  ],
});
