import { option, portOption } from './options.ts';

export const parsePort = (typed: string) => Number(portOption().parseArg?.(typed, undefined));

export const panelPortOption = () =>
  option(
    '--panel-port <port>',
    'the port of the simulator’s panel; unless given, 8090 or any free one',
  ).argParser(parsePort);
