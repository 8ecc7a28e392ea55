import type { Resource } from '../resource.ts';
import { accounts, formerAccounts } from './accounts.ts';
import { airConditioners } from './air-conditioners.ts';
import { alarmRules, alarmTypes, maintenanceWindows } from './alarm-rules.ts';
import { alarms } from './alarms.ts';
import { apiTokens } from './api-tokens.ts';
import { applications } from './applications.ts';
import { authorizations, taskVersions } from './authorizations.ts';
import { brokers } from './brokers.ts';
import { cabinets } from './cabinets.ts';
import { cameras } from './cameras.ts';
import { commands } from './commands.ts';
import { companies } from './companies.ts';
import { controllerEvents, controllers, siteReadings } from './controllers.ts';
import { customers } from './customers.ts';
import { eventGaps, rejectedConnections, setAsideMessages } from './diagnostics.ts';
import { dictionaryEntries, dictionaryTypes } from './dictionaries.ts';
import { districts } from './districts.ts';
import { clashes, edgeRequests, edges, ownRequests, setAsideRows } from './edges.ts';
import { energyDays } from './energy.ts';
import { explanations } from './explanations.ts';
import { reports, signIns } from './field-work.ts';
import { findings } from './findings.ts';
import { fingerprints } from './fingerprints.ts';
import { fieldDevices, firmwareImages, firmwareRollouts, firmwareUpgrades } from './firmware.ts';
import { gateways } from './gateways.ts';
import { keys } from './keys.ts';
import { lockModels } from './lock-models.ts';
import { lockdowns } from './lockdowns.ts';
import { locks } from './locks.ts';
import { manifests } from './manifests.ts';
import { media } from './media.ts';
import { menus } from './menus.ts';
import { notificationChannels } from './notification-channels.ts';
import { deliveries, notificationRules } from './notifications.ts';
import { lateEvents, outages } from './offline.ts';
import { openRecords } from './open-records.ts';
import { declareOperations } from './operations.ts';
import { recycledPackages, upgradePackages } from './packages.ts';
import { parameterConfigurations } from './parameter-configurations.ts';
import { parameterDevices } from './parameter-devices.ts';
import { profiles } from './profiles.ts';
import { refusals } from './refusals.ts';
import { registrations } from './registrations.ts';
import { relays } from './relays.ts';
import { exposures, revocations } from './revocations.ts';
import { roles } from './roles.ts';
import { sites } from './sites.ts';
import { workOrders } from './work-orders.ts';

const LOGGED: readonly Resource[] = [
  districts,
  sites,
  customers,
  cabinets,
  locks,
  lockModels,
  brokers,
  manifests,
  gateways,
  parameterConfigurations,
  parameterDevices,
  profiles,
  controllers,
  controllerEvents,
  siteReadings,
  airConditioners,
  relays,
  fingerprints,
  cameras,
  media,
  fieldDevices,
  firmwareImages,
  firmwareRollouts,
  firmwareUpgrades,
  upgradePackages,
  recycledPackages,
  keys,
  authorizations,
  taskVersions,
  revocations,
  exposures,
  lockdowns,
  applications,
  openRecords,
  refusals,
  explanations,
  commands,
  alarms,
  alarmTypes,
  alarmRules,
  maintenanceWindows,
  notificationChannels,
  notificationRules,
  deliveries,
  workOrders,
  signIns,
  reports,
  outages,
  findings,
  energyDays,
  lateEvents,
  setAsideMessages,
  eventGaps,
  rejectedConnections,
  accounts,
  formerAccounts,
  companies,
  apiTokens,
  registrations,
  roles,
  menus,
  dictionaryTypes,
  dictionaryEntries,
  edges,
  edgeRequests,
  ownRequests,
  setAsideRows,
  clashes,
];

export const operations = declareOperations(LOGGED);

export const RESOURCES: readonly Resource[] = [...LOGGED, operations];

export function resourceNamed(name: string): Resource {
  const resource = RESOURCES.find((candidate) => candidate.name === name);
  if (!resource) throw new Error(`no resource is called ${name}`);
  return resource;
}
