import { InvalidArgumentError, type Command } from 'commander';
import { addModelOptions } from '../options/model-options.js';
import { appendValue, createIntegerParser } from '../options/parsers.js';
import { addResolveOptions } from '../options/resolve-options.js';
import type { ServeFlags } from '../server/run-server.js';

/** Rejects an empty host, such as an unset shell variable gives, since the server would listen on every interface. */
function parseHost(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('Expected an IP address or a host name, such as 127.0.0.1.');
}

function parseAllowedHost(text: string, previousHosts?: string[]): string[] {
  if (/^[\w.-]+$/.test(text)) return appendValue(text, previousHosts);
  throw new InvalidArgumentError('Expected a host name without a scheme or a port, such as coref.example.com.');
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('serve POST /resolve over HTTP, with a page at / and an OpenAPI description')
    .option('--host <address>', 'the address to listen on; the server has no authentication', parseHost, '127.0.0.1')
    .option('--port <number>', 'the port to listen on; 0 selects a free one', createIntegerParser(0, 65535), 8080)
    .option('--allowed-host <name>', 'also accept requests for this host name; repeatable', parseAllowedHost)
    .option('--max-body-bytes <count>', 'a larger request gets 413', createIntegerParser(1, 2 ** 28), 2 ** 20)
    .option('--max-queue <count>', 'with more pending documents, a request gets 503', createIntegerParser(1), 1000);
  addResolveOptions(addModelOptions(command)).action(async (flags: ServeFlags) => {
    const { runServer } = await import('../server/run-server.js');
    await runServer(flags);
  });
}
