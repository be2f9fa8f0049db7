import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

function findChromium() {
  const { CHROMIUM_PATH, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = (CHROMIUM_PATH ? [CHROMIUM_PATH] : onPath).find(existsSync);
  if (found) return found;
  throw new Error(
    `${CHROMIUM_PATH ? `CHROMIUM_PATH names no file: ${CHROMIUM_PATH}` : 'No Chromium is on the PATH'}. ` +
      'Install it (Debian: `apt-get install chromium`), or set CHROMIUM_PATH to a Chromium or Chrome binary.',
  );
}

export const launch = () => chromium.launch({ executablePath: findChromium(), args: FLAGS });

export interface Visit extends BrowserContextOptions {
  /** The failed requests that the test causes, such as `401`. Chromium logs each as an error. */
  refusals?: RegExp;
}

/**
 * One browser for a test file. The function it returns opens a fresh tab, and fails the test on any uncaught or logged
 * error, broken content security policy, alert box, or request to another server.
 */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  return async (url: string, { refusals, ...options }: Visit = {}): Promise<Page> => {
    const context = await browser.newContext({ viewport: { width: 1100, height: 800 }, ...options });
    const page = await context.newPage();
    const faults: string[] = [];
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(`uncaught: ${error.message}`));
    page.on('dialog', (dialog) => dialog.dismiss().then(() => faults.push(`alert: ${dialog.message()}`)));
    page.on('console', (message) => {
      const isExpected = message.text().startsWith('Failed to load resource') && refusals?.test(message.text());
      if (message.type() === 'error' && !isExpected) faults.push(message.text());
    });
    await context.route(
      (address) => address.origin !== new URL(url).origin,
      (route) => {
        faults.push(`request to ${route.request().url()}`);
        return route.abort();
      },
    );
    await page.addInitScript(() => {
      addEventListener('securitypolicyviolation', (event) => console.error(`policy: ${event.violatedDirective}`));
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const button = (scope: Pick<Page, 'getByRole'>, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });

/** The card of the change whose lines hold this text. */
export const card = (page: Page, text: string) =>
  page.locator('main .change').filter({ has: page.locator('.diff', { hasText: text }) });

export const overflowsSideways = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
