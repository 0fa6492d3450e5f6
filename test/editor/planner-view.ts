// What a user does in the budget planner's tab.
import type { Workbench } from './workbench';

/** The planner that is in sight. */
export function plannerIn({ page }: Workbench) {
  const frame = page.frameLocator('iframe.webview:visible').frameLocator('#active-frame');
  return {
    frame,
    title: () => frame.locator('h1').innerText(),
    headline: () => frame.locator('.headline').innerText(),
    notice: () => frame.locator('p.notice').first().textContent(),
    preview: frame.getByRole('region', { name: 'Preview' }),
    field: (name: string) => frame.getByRole('textbox', { name, exact: true }),
    button: (name: string) => frame.getByRole('button', { name, exact: true }),
  };
}
