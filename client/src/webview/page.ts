import { randomBytes } from 'node:crypto';
import * as v from 'valibot';
import { type Disposable, Uri, type Webview } from 'vscode';

/** A page that scripts/build.mjs bundles into dist/pages. Both texts are the extension's own, and go in unescaped. */
interface Page {
  name: 'history' | 'planner';
  title: string;
}

/**
 * Loads a page that may run its own script and style sheet, and reach nothing else. The script builds what is seen, as
 * text nodes, from the messages that it is sent. A message from it that does not fit `schema` is dropped.
 */
export function showPage<Schema extends v.GenericSchema>(
  webview: Webview,
  extension: Uri,
  { name, title }: Page,
  schema: Schema,
  onMessage: (message: v.InferOutput<Schema>) => void,
): Disposable {
  const folder = Uri.joinPath(extension, 'dist', 'pages');
  const address = (file: string): string => webview.asWebviewUri(Uri.joinPath(folder, file)).toString();
  const nonce = randomBytes(18).toString('base64');
  // The planner reads large files in a worker. One made from a blob is bound by this same policy.
  const workers = name === 'planner' ? 'blob:' : `'none'`;
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'; worker-src ${workers}`;
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="stylesheet" href="${address(`${name}.css`)}">
  </head>
  <body><script nonce="${nonce}" src="${address(`${name}.js`)}"></script></body>
</html>`;
  return webview.onDidReceiveMessage((message) => {
    const { success, output } = v.safeParse(schema, message);
    if (success) onMessage(output);
  });
}
