import { once } from 'node:events';
import { createServer } from 'node:http';
import { Resolver } from '@coref/resolver';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumPath } from '#testing/chromium';
import { createStubScorer } from '#testing/stub-scorer';
import { startServer } from './start-server.js';

describe.runIf(chromiumPath)('the page in Chromium', () => {
  const scorer = createStubScorer();
  let browser, server, page, unexpectedEvents;
  beforeAll(async () => {
    const context = { resolver: new Resolver({ model: scorer }), defaults: { offsets: 'utf8' } };
    server = await startServer(context, { host: '127.0.0.1', port: 0, maxBodyBytes: 2000, maxQueue: 10 });
    browser = await chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => Promise.all([browser?.close(), server?.stopServer()]));
  beforeEach(async () => {
    page = await browser.newPage();
    unexpectedEvents = [];
    for (const name of ['pageerror', 'console', 'dialog']) page.on(name, (event) => unexpectedEvents.push(event));
    await page.goto(server.url);
  });
  afterEach(() => page.close());

  async function submitText(text) {
    await page.getByLabel('Text to resolve').fill(text);
    const [frame] = await Promise.all([page.waitForEvent('framenavigated'), page.getByRole('button').click()]);
    await frame.waitForLoadState();
    return frame;
  }

  test('shows the clusters of pasted text, and singletons on request', async () => {
    const frame = await submitText('😀 Zoë met Bram.\nThen Zoë left.');
    expect(await frame.locator('.mention').allTextContents()).toEqual(['Zoë', 'Zoë']);
    await frame.locator('.mention').first().click();
    expect(await frame.getByRole('status').textContent()).toContain('mention 1 of 2');

    await page.getByLabel('Show entities with one mention').check();
    await submitText('Zoë met Bram.');
    expect(await frame.locator('.entity bdi').allTextContents()).toEqual(['Zoë', 'Bram']);
    expect(unexpectedEvents).toEqual([]);
  });

  test('shows markup as text', async () => {
    const text = '</textarea><script>alert(1)</script> Ada <img src=x onerror=alert(2)> &amp; Ada';
    const frame = await submitText(text);
    expect(await frame.locator('.text').textContent()).toBe(text);
    expect([await frame.locator('img').count(), unexpectedEvents]).toEqual([0, []]);
  });

  test('shows an error and keeps the text', async () => {
    const text = 'Ada left. '.repeat(300);
    const frame = await submitText(text);
    expect(await frame.locator('body').textContent()).toContain('--max-body-bytes, which is 2000');
    expect(await page.getByLabel('Text to resolve').inputValue()).toBe(text);
  });

  test("refuses another origin's form and fetch", async () => {
    const form = `<form method="post" action="${server.url}"><input name="text" value="foreign"><button>Go</button></form>`;
    const otherSite = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(form));
    await once(otherSite.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => otherSite.close().closeAllConnections());
    await page.goto(`http://127.0.0.1:${otherSite.address().port}`);

    const request = { method: 'POST', body: '"foreign"', headers: { 'Content-Type': 'application/json' } };
    await expect(page.evaluate(([url, init]) => fetch(url, init), [`${server.url}/resolve`, request])).rejects.toThrow(
      'Failed to fetch',
    );
    const [response] = await Promise.all([page.waitForResponse(`${server.url}/`), page.getByRole('button').click()]);
    expect(response.status()).toBe(403);
    expect(scorer.openedTexts).not.toContain('foreign');
  });
});
