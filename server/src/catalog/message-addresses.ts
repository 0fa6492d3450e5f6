const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

/** Where providers take a message for a person over HTTP, and do nothing else. */
export const MESSAGE_ADDRESS = anyOf(
  /hooks\.slack\.com\/services|slack\.com\/api\/chat\.postMessage/,
  /api\.telegram\.org\/.*\/send(Message|Photo|Document)\b/,
  /api\.sendgrid\.com\/v3\/mail\/send|fcm\.googleapis\.com\/.*send/,
);

/** Where only a POST is a message. Other verbs list, edit or delete. */
export const POSTED_MESSAGE_ADDRESS = anyOf(
  /discord(app)?\.com\/api\/webhooks/,
  /api\.twilio\.com\/.*\/Messages\.json|mailgun\.net\/v3\/.*\/messages/,
);
