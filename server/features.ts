import { createAccess } from './access/index.ts';
import { createAlarms } from './alarms/index.ts';
import type { ApplianceOptions } from './appliance-options.ts';
import { ChainWatch } from './audit/chain-watch.ts';
import type { Core } from './core.ts';
import { createDevices } from './devices/index.ts';
import { createDictionaries } from './dictionaries/index.ts';
import { createEquipment } from './equipment/index.ts';
import { LiveStream } from './http/live-stream.ts';
import { createIdentity } from './identity/index.ts';
import type { Passwords } from './identity/passwords.ts';
import { createInsights } from './insights/index.ts';
import { Mailer } from './mail/mailer.ts';
import { createNotifications } from './notifications/index.ts';
import { recordOperations } from './operations/recorder.ts';
import { refusalRecorder } from './operations/refusals.ts';
import { operationStore } from './operations/store.ts';
import { createParameters } from './parameters/index.ts';
import { storeNamed } from './resources/store.ts';
import { ResourceWriter } from './resources/writing.ts';
import { manifestStore } from './rollout/manifests.ts';
import type { Tls } from './security/tls.ts';
import { cabinetStore } from './sites/cabinet-store.ts';
import { customerStore } from './sites/customer-store.ts';
import { districtStore } from './sites/district-store.ts';
import { siteStore } from './sites/site-store.ts';
import { createSync, syncStores } from './sync/index.ts';
import { mediaFolder, packagesFolder, vaultKeyFile } from './system/data-folder.ts';
import type { SigningKey } from './system/signing-key.ts';
import { Vault } from './system/vault.ts';
import { createPackages } from './updates/packages/index.ts';
import { createFirmware } from './updates/upgrades/index.ts';
import { createUpkeep } from './upkeep/index.ts';
import { createVideo } from './video/index.ts';
import { applicationStore } from './visits/store.ts';
import { wireWork } from './work/index.ts';
import { isAttended } from './work/signing-in.ts';
import { orderStore, reportStore, signInStore } from './work/stores.ts';

export type Features = Awaited<ReturnType<typeof createFeatures>>;

interface Keys {
  signer: SigningKey;
  passwords: Passwords;
  tls: Tls | undefined;
}

/** Wires every feature, and starts none. They react to the journal in the order in which they are made. */
export async function createFeatures(
  core: Core,
  options: ApplianceOptions,
  { signer, passwords, tls }: Keys,
) {
  const { data } = options;
  const vault = new Vault(vaultKeyFile(data));
  const mailer = new Mailer(core, vault);
  const identity = createIdentity(core, passwords, options.verificationText);
  const dictionaries = createDictionaries(core);
  const devices = createDevices(core, signer, vault);
  const parameters = createParameters(core, devices.orders.parameters);
  const equipment = createEquipment(core, vault, devices.links);
  const access = createAccess(core, signer, devices);
  const alarms = createAlarms(core, devices, equipment);
  const notifications = createNotifications(core, vault, mailer);
  const { sessions } = identity;
  const video = createVideo(core, {
    vault,
    sessions,
    folder: mediaFolder(data),
    program: options.ffmpeg,
  });
  access.records.watchers.push(video.triggers.onOpenings);
  alarms.engine.watchers.push(video.triggers.onAlarms);
  const insights = createInsights(core, {
    devices,
    records: access.records,
    alarms: alarms.engine,
  });
  const firmware = createFirmware(core, devices, equipment);
  const packages = createPackages(core, sessions, packagesFolder(data));
  const trustedKey = {
    get kid() {
      return signer.kid;
    },
    get publicKey() {
      return signer.publicKey;
    },
  };
  const chain = new ChainWatch(core, signer);
  const upkeep = createUpkeep({
    ...{ core, options, vault, signer, sessions, chain, tls },
    ...{ alarms: alarms.engine, keeper: insights.keeper, quota: video.media.quota },
  });
  const stores = [
    districtStore(core),
    siteStore(core),
    customerStore(),
    cabinetStore(),
    manifestStore(),
    ...devices.stores,
    ...parameters.stores,
    ...equipment.stores,
    ...access.stores,
    ...alarms.stores,
    ...notifications.stores,
    ...video.stores,
    ...firmware.stores,
    ...packages.stores,
    ...insights.stores,
    applicationStore(core),
    orderStore(core),
    signInStore(core),
    reportStore(),
    ...identity.stores,
    ...dictionaries.stores,
    operationStore(),
    ...syncStores(core),
  ];
  const writer = new ResourceWriter(core, stores);
  recordOperations(core, stores);
  const live = new LiveStream(core, sessions, stores);
  const named = (name: string) => storeNamed(stores, name);
  const work = wireWork({
    core,
    writer,
    handling: alarms.handling,
    revoker: access.revoker,
    stores: {
      orders: named('work-orders'),
      signIns: named('sign-ins'),
      reports: named('reports'),
      tasks: named('authorizations'),
      alarms: named('alarms'),
    },
  });
  alarms.engine.presences.push(isAttended);
  const onFailure = refusalRecorder(core, stores);
  const sync = await createSync(
    {
      ...{ core, vault, stores, writer, sessions, passwords, onFailure, media: video.media },
      ...{ verification: identity.verification, revoker: access.revoker, alarms: alarms.engine },
      ...{ catalogue: equipment.catalogue, keeper: insights.keeper, carriedMail: devices.carried },
    },
    options.centre,
  );
  return {
    ...{
      core,
      signer,
      trustedKey,
      passwords,
      vault,
      mailer,
      stores,
      named,
      writer,
      live,
      onFailure,
    },
    ...{ identity, dictionaries, devices, parameters, equipment, access, alarms, notifications },
    ...{ video, insights, firmware, packages, chain, upkeep, work, sync },
  };
}
