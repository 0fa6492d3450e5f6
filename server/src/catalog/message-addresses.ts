/** Where providers take a message for a person over HTTP. */
export const MESSAGE_ADDRESS = new RegExp(
  [
    /hooks\.slack\.com\/services|slack\.com\/api\/chat\.postMessage|discord(app)?\.com\/api\/webhooks/,
    /api\.telegram\.org\/.*\/send(Message|Photo|Document)|api\.twilio\.com\/.*\/Messages\.json/,
    /api\.sendgrid\.com\/v3\/mail\/send|mailgun\.net\/v3\/.*\/messages|fcm\.googleapis\.com\/.*send/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
