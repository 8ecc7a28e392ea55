import { text } from './text.ts';

export const BARRED_ADDRESS = text(
  'Link-local addresses (169.254.x.x) and this appliance’s own console are never called',
  '不允许访问链路本地地址（169.254.x.x）和本系统自身的控制台端口',
);
