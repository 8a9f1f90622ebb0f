import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { InferenceSession } from 'onnxruntime-node';

interface ProfileEvent {
  name: string;
  /** The duration in microseconds. */
  dur: number;
  args?: { op_name?: string; provider?: string; output_type_shape?: unknown };
}

export interface ProfiledNode {
  operator: string;
  isOnCpu: boolean;
  /** The dtypes and shapes of the node's outputs in the first run, as JSON. */
  outputShapes: string;
  /** The duration of each run. On CUDA, only the kernel launch is timed unless CUDA_LAUNCH_BLOCKING=1. */
  seconds: number[];
}

/** Profiles a session's nodes. ONNX Runtime writes its profile to a file, which `endProfiling` reads and deletes. */
export async function startProfile(onProfile: (nodes: ProfiledNode[]) => void) {
  const directory = await mkdtemp(join(tmpdir(), 'coref-profile-'));
  return {
    options: { enableProfiling: true, profileFilePrefix: join(directory, 'profile') },
    async endProfiling(session: InferenceSession): Promise<void> {
      session.endProfiling();
      const [file] = await readdir(directory);
      const events: ProfileEvent[] = JSON.parse(await readFile(join(directory, file), 'utf8'));
      await rm(directory, { recursive: true });
      const nodes = new Map<string, ProfiledNode>();
      for (const { name, dur, args } of events) {
        if (!args?.provider) continue;
        const node = nodes.get(name) ?? {
          operator: String(args.op_name),
          isOnCpu: args.provider === 'CPUExecutionProvider',
          outputShapes: JSON.stringify(args.output_type_shape),
          seconds: [],
        };
        nodes.set(name, node);
        node.seconds.push(dur / 1e6);
      }
      onProfile([...nodes.values()]);
    },
  };
}
