import { sql } from 'kysely';
import { type Dashboard, SETUP_STEPS, type SetupStep, type Wall } from '../contract/figures.ts';
import type { Core } from '../core.ts';
import { ALWAYS, type Condition } from '../db/expressions.ts';
import { type Tables, untyped } from '../db/tables.ts';
import { type Route, route } from '../http/route.ts';
import { isSiteInScope, isWholeEstate } from '../identity/scope.ts';
import type { Caller } from '../identity/sessions.ts';
import { isoTime } from '../system/iso-time.ts';

const EXISTS: Condition = sql`"deletedAt" is null`;

function suitedTo({ scope, marks }: Caller): Dashboard['suits'] {
  if (marks.includes('work-orders:work') && !marks.includes('work-orders:review'))
    return 'technician';
  return scope.customerId && !marks.includes('alarms:handle') ? 'customer' : 'operator';
}

export function screenRoutes({ reads, config, clock }: Core): Route[] {
  const has = async (table: keyof Tables, where: Condition, atLeast = 1) => {
    const rows = untyped(reads).selectFrom<string>(table).select(sql.lit(1).as('one')).where(where);
    return (await rows.limit(atLeast).execute()).length === atLeast;
  };
  const isDone: Record<SetupStep, () => boolean | Promise<boolean>> = {
    timeZone: () => !!config.current.timeZone,
    site: () => has('sites', EXISTS),
    lock: () => has('locks', EXISTS),
    connection: () => has('lock_states', sql`"lastSeenAt" is not null`),
    people: () => has('accounts', EXISTS, 2),
    task: () => has('tasks', ALWAYS),
    notification: () => has('notification_rules', EXISTS),
  };

  return [
    route({
      method: 'GET',
      path: '/dashboard',
      summary:
        'Which dashboard suits the caller, and which steps of setting up they can do or have done',
      access: ['dashboard:view'],
      async handle({ caller }): Promise<Dashboard> {
        const { scope, marks } = caller;
        const setup: Dashboard['setup'] = {};
        for (const step of Object.keys(SETUP_STEPS) as SetupStep[])
          if (isWholeEstate(scope) && marks.includes(SETUP_STEPS[step]))
            setup[step] = await isDone[step]();
        const hasSites = await has('sites', sql`${EXISTS} and ${isSiteInScope(scope, 'sites')}`);
        return { suits: suitedTo(caller), hasSites, setup };
      },
    }),
    route({
      method: 'GET',
      path: '/wall',
      summary: 'How often the monitoring center reads its figures, and the appliance’s time',
      access: ['wall:view'],
      handle(): Wall {
        const { refreshS, name: enterprise } = config.current;
        return { refreshS, enterprise, timeZone: config.timeZone, now: isoTime(clock.now()) };
      },
    }),
  ];
}
