export { downloadSnapshot } from './download-snapshot.js';
export { readHubSettings } from './environment.js';
export type { HubOptions, Snapshot, SnapshotOptions, FileSelection } from './types.js';
