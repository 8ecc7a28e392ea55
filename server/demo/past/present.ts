import { isoTime } from '../../system/iso-time.ts';
import type { Acting } from '../acting.ts';
import type { Door } from '../doors.ts';
import { KEYPAD_SITE } from '../other-locks.ts';
import { demoText } from '../seed.ts';
import type { Story } from './history.ts';
import type { Order } from './orders.ts';
import { LOCKDOWN_HOURS } from './visits.ts';

/** These run for days, so that somebody has a reason to open a door at any hour. */
const CUTOVERS = ['Wangshang', 'Qingchun', 'Nanyuan', 'Ningwei', 'Xiangfu'];
const CUTOVER_HOURS = 72;
const REFIT_HOURS = 28 * 24;

interface Field {
  fitter: Acting;
  contractor: Acting;
}

/** The last hours, which leave an alarm and an order in each state, and people at work. */
export function planPresent(story: Story, field: Field) {
  planFaults(story);
  planOrders(story, field);
  planCutovers(story);
  planReports(story, field);
}

function planFaults({ stage, desk, orders, outages }: Story) {
  const begin = (door: Door, hoursAgo: number, then: (ids: string[]) => unknown) =>
    stage.plan(stage.hoursAgo(hoursAgo), async () => {
      const { surroundings = {} } = door.quirks;
      await stage.report(door, (firmware) => firmware.senseSurroundings(surroundings));
      const { ids } = await desk.notice([door]);
      stage.after(4, () => then(ids));
    });
  const send = (door: Door, hoursAgo: number, remark: string, arrivesMin?: number) =>
    begin(door, hoursAgo, async (ids) => {
      const technician = orders.technicianFor(door);
      const order = await orders.transfer(ids, door, technician.acting, 10, remark);
      stage.after(3, () => order.approve());
      if (arrivesMin)
        stage.after(arrivesMin, async () => {
          await order.signIn();
          await orders.letIn(door, technician);
        });
    });
  send(stage.door('DEMO0022'), 1.8, demoText('电池室进水', 'water in the battery room'), 50);
  send(stage.doorAt('Changhe'), 0.9, demoText('市电中断', 'mains failure'));
  begin(stage.doorAt('Nanyang'), 0.5, (ids) => desk.acknowledge(ids));

  const lockedDown = stage.door(({ site, quirks }) => site.lockedDown && quirks.goesOffline);
  stage.plan(stage.hoursAgo(5.2), async () => {
    await outages.cut([lockedDown]);
    outages.whenAlarmed(async () => {
      const { ids } = await desk.notice([lockedDown]);
      stage.after(6, () => desk.acknowledge(ids));
    });
  });
  stage.plan(stage.hoursAgo(LOCKDOWN_HOURS), () =>
    stage.cast.supervisor.perform('/lockdowns', {
      siteId: lockedDown.siteId,
      reason: demoText('疑似入侵', 'suspected intrusion'),
      overrideRoleId: 'role-administrator',
    }),
  );
}

function planOrders({ stage, orders }: Story, { fitter, contractor }: Field) {
  type Step = [minutesLater: number, take: (order: Order) => unknown];
  const plan = (name: string, lead: Acting, hours: [ago: number, long: number], terms: object) => ({
    steps: (...steps: Step[]) =>
      stage.plan(stage.hoursAgo(hours[0]), async () => {
        const order = await orders.make(stage.doorAt(name), lead, hours[1], { ...terms });
        for (const [minutes, take] of steps) stage.after(minutes, () => take(order));
      }),
  });
  const about = (chinese: string, english: string) => ({ remark: demoText(chinese, english) });
  const approve: Step = [5, (order) => order.approve()];

  const filters = { type: 'maintenance', ...about('更换空调滤网', 'change the air filters') };
  plan('Xixing', contractor, [3.5, 8], filters).steps(
    approve,
    [60, (order) => order.signIn(0.02)],
    [130, (order) => order.complete(demoText('已更换两片', 'two changed'))],
  );
  const batteries = { deviceType: 'controller', ...about('更换蓄电池', 'replace the batteries') };
  const moreTime = {
    endsAt: isoTime(stage.hoursAgo(-12)),
    reason: demoText('等待备件', 'waiting for a part'),
  };
  plan('Zhuantang', fitter, [2.5, 8], batteries).steps(
    approve,
    [55, (order) => order.signIn()],
    [120, (order) => order.work('ask-time', moreTime)],
  );
  const oiling = { deviceType: 'lock', ...about('门锁润滑', 'oil the lock') };
  plan('Wensan', fitter, [0.7, 10], oiling).steps(approve);
  plan('Gucui', fitter, [27, 20], about('柜门变形', 'the door is bent')).steps(approve);
  const rectifier = { emergency: true, ...about('整流模块故障', 'a rectifier has failed') };
  plan('Jiangling', contractor, [0.3, 8], rectifier).steps();
  plan('Baima', contractor, [0.2, 24], about('门铰链松动', 'loose hinge')).steps();
  const refit = { type: 'installation', ...about('机房改造', 'refit of the room') };
  plan(KEYPAD_SITE, fitter, [0.6, REFIT_HOURS], refit).steps(approve);
}

function planCutovers({ stage, orders, visits }: Story) {
  const terms = { type: 'installation', remark: demoText('光缆割接', 'cable cutover') };
  for (const [place, name] of CUTOVERS.entries()) {
    const door = stage.doorAt(name);
    const technician = orders.technicianFor(door);
    stage.plan(stage.hoursAgo(2 + place / 3), async () => {
      const order = await orders.make(door, technician.acting, CUTOVER_HOURS, terms);
      stage.after(8, () => order.approve());
      stage.plan(stage.hoursAgo(0.05 + place / 15), async () => {
        await order.signIn();
        const method = stage.cast.crew.within(door).includes(technician) ? 'scan' : 'remote';
        await visits.open(door, technician, method, place < 3 ? 60 : 3);
      });
    });
  }
}

function planReports({ stage }: Story, { fitter }: Field) {
  const report = (name: string, type: string, content: string) =>
    fitter.perform('/reports', { siteId: stage.doorAt(name).siteId, type, content });
  stage.plan(stage.on(2, 10.5), async () => {
    const { id } = await report('Huanglong', 'environment', demoText('屋顶渗水', 'the roof leaks'));
    const opinion = demoText('已通知业主', 'the landlord has been told');
    stage.after(35, () => stage.cast.operator.perform('/reports/:id/agree', { opinion }, id));
  });
  stage.plan(stage.hoursAgo(1.2), () =>
    report('Zhuantang', 'safety', demoText('灭火器已过期', 'the extinguisher is out of date')),
  );
  stage.plan(stage.on(1, 16), () =>
    report('Wensan', 'lock', demoText('门把手松动', 'loose handle')),
  );
}
