import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath as executablePath } from '#testing/chromium';
import { createDocument } from '../../test/create-document.js';
import { renderComparison, renderHtml } from '../index.js';

describe.runIf(executablePath)('in Chromium', () => {
  let browser, page, unexpectedEvents;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    await page.close();
    expect(unexpectedEvents).toEqual([]);
  });

  async function openPage(html) {
    page = await browser.newPage();
    unexpectedEvents = [];
    for (const event of ['pageerror', 'console', 'request', 'dialog'])
      page.on(event, (payload) => unexpectedEvents.push(payload));
    await page.setContent(html);
  }
  const getTexts = (selector) => page.locator(selector).allTextContents();
  const getStatus = () => page.getByRole('status').textContent();
  async function pressKeys(...keys) {
    const focusedTexts = [];
    for (const key of keys) {
      await page.keyboard.press(key);
      focusedTexts.push(await page.locator(':focus').textContent());
    }
    return focusedTexts;
  }

  const TEXT = 'Ada sold her boat. It sank and she wept.';
  const story = createDocument(TEXT, '0-1 2-3 8-9', '2-4 5-6');

  test('hovering highlights one entity of one document', async () => {
    const withConfidence = structuredClone(story);
    withConfidence.clusters[0].mentions[1].confidence = 0.875;
    await openPage(renderHtml([withConfidence, story]));
    await page.getByText('her', { exact: true }).first().hover();
    expect(await getTexts('.mention.highlighted')).toEqual(['Ada', 'her', 'she']);
    expect(await getStatus()).toBe('Ada · mention 2 of 3 · confidence 0.88');
    await page.locator('h1').hover();
    expect(await getTexts('.highlighted')).toEqual([]);
  });

  test('the keyboard follows an entity, moves through the text and focuses the list', async () => {
    await openPage(renderHtml([story]));
    expect(await pressKeys('Tab', 'ArrowRight', 'ArrowRight', 'ArrowRight')).toEqual(['Ada', 'her', 'she', 'Ada']);
    expect(await pressKeys('ArrowDown', 'End')).toEqual(['her boat', 'It']);
    expect(await getTexts('.mention.highlighted')).toEqual(['her boat', 'It']);
    expect(await pressKeys('Tab', 'ArrowDown', 'Enter')).toEqual(['1 Ada ×3', '2 her boat ×2', 'her boat']);
    await page.keyboard.press('Escape');
    expect(await getTexts('.highlighted')).toEqual([]);
  });

  test('a mention that crosses another is highlighted in full and counted once', async () => {
    await openPage(renderHtml([createDocument('aa bb cc dd', '0-2', '1-3 3-4')]));
    await page.getByText('cc').first().click();
    expect(await getTexts('.mention.highlighted')).toEqual(['bb', ' cc', 'dd']);
    expect(await getStatus()).toBe('bb cc · mention 1 of 2');
  });

  test('Arabic runs right to left, even after a Latin name, and so do the arrows', async () => {
    await openPage(renderHtml([createDocument('Ada قالت إنها باعت قاربها أمس', '0-1 2-3 4-5')]));
    const [first, second] = await Promise.all([0, 1].map((n) => page.locator('.mention').nth(n).boundingBox()));
    expect(first.x).toBeGreaterThan(second.x);
    expect(await pressKeys('Tab', 'ArrowLeft')).toEqual(['Ada', 'إنها']);
  });

  test.each(['light', 'dark'])('every colour is readable in %s mode', async (colorScheme) => {
    const clusters = Array.from({ length: 12 }, (_, index) => `${index}-${index + 1}`);
    await openPage(renderHtml([createDocument('word '.repeat(12), ...clusters)]));
    await page.emulateMedia({ colorScheme });
    const styles = await page.locator('.mention').evaluateAll((mentions) => {
      const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
      const computeLuminance = (colour) => {
        Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => (value / 255) ** 2.2);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      };
      return [...mentions, ...mentions].map((mention) => {
        mention.classList.toggle('highlighted');
        const { color, backgroundColor } = getComputedStyle(mention);
        return { backgroundColor, ratio: computeLuminance(color) / computeLuminance(backgroundColor) };
      });
    });
    expect(new Set(styles.map((style) => style.backgroundColor)).size).toBe(24);
    for (const { ratio } of styles) expect(colorScheme === 'dark' ? ratio : 1 / ratio).toBeGreaterThan(4.5);
  });

  test.each([
    ['page', (documents) => renderHtml(documents)],
    ['comparison', (documents) => renderComparison(documents, documents)],
  ])('markup in a text, id or name is escaped in the %s', async (_, render) => {
    const markup = `</title></script><img src=x> <!-- "&lt;'`;
    const document = { ...createDocument(markup, '0-3'), id: markup };
    document.clusters[0].name = markup;
    await openPage(render([document]));
    await pressKeys('Tab');
    expect(await page.locator('img').count()).toBe(0);
    for (const selector of ['.text', 'h2', '.entity bdi', '[role=status] bdi']) {
      expect((await getTexts(selector))[0]).toBe(markup);
    }
  });

  test("the keyboard reaches a book's last mention", async () => {
    const sentences = 10_000;
    const createRanges = (word) =>
      Array.from({ length: sentences }, (_, n) => `${11 * n + word}-${11 * n + word + 1}`).join(' ');
    await openPage(renderHtml([createDocument(`${TEXT}\n`.repeat(sentences), createRanges(0), createRanges(5))]));
    await pressKeys('Tab', 'End');
    expect(await getStatus()).toBe('Ada · mention 10000 of 10000');
    const getRelativeTop = () =>
      page.locator(':focus').evaluate((mention) => mention.getBoundingClientRect().top / innerHeight);
    await expect.poll(async () => Math.floor(await getRelativeTop()), { timeout: 20_000 }).toBe(0);
  });

  test('a comparison lists each kind of error and links the two sides', async () => {
    const key = createDocument(TEXT, '0-1 2-3 8-9', '2-4 5-6', '6-7');
    await openPage(renderComparison([key], [createDocument(TEXT, '0-1 2-3', '5-6 8-9', '9-10')]));
    const getListedNames = (kind) => getTexts(`[data-kind=${kind}] bdi`);
    expect(await Promise.all(['missed', 'spurious', 'split', 'merged'].map(getListedNames))).toEqual([
      ['sank'],
      ['wept'],
      ['Ada', 'Ada', 'It'],
      ['It', 'her boat', 'Ada'],
    ]);
    expect(await getTexts('[data-error=missed]')).toEqual(['her boat', 'sank']);
    await pressKeys('Tab', 'End');
    expect(await getTexts('.mention.highlighted')).toEqual(['Ada', 'her', 'she', 'Ada', 'her', 'she']);
    expect(await pressKeys('Enter', 'ArrowLeft')).toEqual(['she', 'It']);
    for (const [kind, count] of [
      ['split', 3],
      ['merged', 2],
    ]) {
      await page.locator(`[data-kind=${kind}] button`).first().click();
      expect(await getStatus()).toContain(`mention 1 of ${count}`);
    }
  });
});
