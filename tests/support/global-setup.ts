import { startPostgres } from './postgres-server.ts';
import { quickestPlace } from './quickest-place.ts';

/** One PostgreSQL server for the whole run. */
export default async function setup(project) {
  const server = await startPostgres(quickestPlace());
  project.provide('postgresUrl', server.url);
  return server.remove;
}
