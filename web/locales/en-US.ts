import access from './en-US/access.json';
import alarms from './en-US/alarms.json';
import dialects from './en-US/dialects.json';
import doors from './en-US/doors.json';
import equipment from './en-US/equipment.json';
import estate from './en-US/estate.json';
import frame from './en-US/frame.json';
import health from './en-US/health.json';
import insights from './en-US/insights.json';
import notifications from './en-US/notifications.json';
import parameters from './en-US/parameters.json';
import people from './en-US/people.json';
import sync from './en-US/sync.json';
import updates from './en-US/updates.json';
import video from './en-US/video.json';
import work from './en-US/work.json';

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
