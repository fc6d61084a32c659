import { join } from 'node:path';
import { findFirefox } from '../../tools/build/browser-setup.ts';
import { runUntilFinished } from './host.ts';

/** Opens a page of a test's own server, with a new profile in `folder`, until the test ends. */
export function openInFirefox({ href, hostname, port }, folder, { preferences: more = {}, env = {} } = {}) {
  // A new profile calls on many sites. With the test's server as its proxy, none of that leaves the machine.
  const preferences = {
    'network.proxy.type': 1,
    'network.proxy.http': hostname,
    'network.proxy.http_port': Number(port),
    'network.proxy.ssl': hostname,
    'network.proxy.ssl_port': Number(port),
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.connectivity-service.enabled': false,
    'network.dns.disablePrefetch': true,
    'datareporting.policy.dataSubmissionEnabled': false,
    'browser.aboutwelcome.enabled': false,
    'dom.max_script_run_time': 0,
    ...more,
  };
  const lines = Object.entries(preferences).map((pair) => `user_pref(${pair.map((part) => JSON.stringify(part))});`);
  folder.write('profile/user.js', lines.join('\n'));
  const parameters = ['--headless', '--no-remote', '--profile', join(folder.path, 'profile'), href];
  return runUntilFinished(findFirefox(), parameters, { env: { ...process.env, ...env, HOME: folder.path } });
}
