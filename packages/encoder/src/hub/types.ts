export interface HubOptions {
  /** Called during a download, with sizes in bytes. Never called for a cached file. */
  onDownload?: (progress: { file: string; done: number; total: number }) => void;
  /** The HTTP client, for example one with a proxy. Default: the global `fetch`. */
  fetch?: typeof fetch;
  /** Hashes every file again, even if its size and modification time are unchanged. Default: false. */
  verify?: boolean;
}

export interface SnapshotOptions extends HubOptions {
  /** A commit, branch or tag. Default: `main` as it was when first cached. A local directory ignores `revision`. */
  revision?: string;
  /** The `hashes` of an earlier call. A selected file that is listed must exist and have this SHA-256. */
  hashes?: Record<string, string>;
  /** Files that are assumed to have their `hashes`, and so are not read. */
  unverifiedFiles?: readonly string[];
}

export interface FileSelection {
  required: string[];
  optional?: string[];
}

export interface Snapshot {
  directory: string;
  /** The repository's commit. A local directory has none. */
  revision?: string;
  /** The SHA-256 of each selected file that exists. */
  hashes: Record<string, string>;
}

/** The metadata of a file in a hub repository. */
export interface RemoteFile {
  name: string;
  commit: string;
  /** SHA-256 for a large file and Git's blob id for a small one. It is also the file's name in the cache. */
  checksum: string;
  size: number;
}
