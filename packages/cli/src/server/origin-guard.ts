import { isIP } from 'node:net';
import type { RequestHandler } from 'express';
import { HttpError } from './http-error.js';

/**
 * Creates middleware that stops other sites from using the server through a browser.
 * - `Host` must be `localhost`, an IP address or an allowed name. DNS rebinding needs a name that the attacker owns.
 * - `Origin`, if it is sent, must be the server's own or have an allowed name.
 */
export function createOriginGuard(allowedHosts: readonly string[]): RequestHandler {
  const allowedNames = new Set(allowedHosts.map((name) => name.toLowerCase()));
  return ({ headers: { host = '', origin } }, _response, next) => {
    const [, ipv6Address, name] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(host.toLowerCase()) ?? [];
    if (!isIP(ipv6Address ?? name ?? '') && name !== 'localhost' && !allowedNames.has(name)) {
      throw new HttpError(
        403,
        `Host: ${JSON.stringify(host)} is not allowed; start the server with --allowed-host NAME`,
      );
    }
    if (origin !== undefined) {
      const url = URL.parse(origin);
      if (!url || (url.host !== host.toLowerCase() && !allowedNames.has(url.hostname))) {
        throw new HttpError(
          403,
          `Origin: ${JSON.stringify(origin)} is not this server; cross-origin requests are refused`,
        );
      }
    }
    next();
  };
}
