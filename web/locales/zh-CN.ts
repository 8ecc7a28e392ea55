import access from './zh-CN/access.json';
import alarms from './zh-CN/alarms.json';
import dialects from './zh-CN/dialects.json';
import doors from './zh-CN/doors.json';
import equipment from './zh-CN/equipment.json';
import estate from './zh-CN/estate.json';
import frame from './zh-CN/frame.json';
import health from './zh-CN/health.json';
import insights from './zh-CN/insights.json';
import notifications from './zh-CN/notifications.json';
import parameters from './zh-CN/parameters.json';
import people from './zh-CN/people.json';
import sync from './zh-CN/sync.json';
import updates from './zh-CN/updates.json';
import video from './zh-CN/video.json';
import work from './zh-CN/work.json';

export default {
  ...frame,
  ...people,
  ...notifications,
  ...estate,
  ...doors,
  ...access,
  ...alarms,
  ...work,
  ...video,
  ...updates,
  ...insights,
  ...health,
  ...dialects,
  ...equipment,
  ...parameters,
  ...sync,
};
