// The page of a group's lag history.
import { HISTORY_ACTIONS, type HistoryAction, type HistoryPage } from '../history-messages';
import { editor, element, fill } from './dom';
import { historyChart, timeText } from './history-chart';

const TITLES: Record<HistoryAction, string> = {
  connect: 'Connect',
  loadHistory: 'Load History…',
  goToHandler: 'Go to Handler',
  fixConsumer: 'Fix…',
};

const buttons = HISTORY_ACTIONS.map((action) => {
  const button = element(
    'button',
    { class: action === 'goToHandler' || action === 'loadHistory' ? 'secondary' : '' },
    TITLES[action],
  );
  button.addEventListener('click', () => editor.postMessage(action));
  return { action, button };
});
const name = element('h1');
const status = element('span', { class: 'status', role: 'status' });
const subtitle = element('p', { class: 'quiet' });
const notice = element('p', { class: 'notice', role: 'status' });
const reason = element('p');
const figures = element('dl', { class: 'figures' });
const notes = element('ul', { class: 'notes' });
const changes = element('ol', { class: 'changes' });
const pastNote = element('p', { class: 'quiet', role: 'status' });
const chartPlace = element('div');
const overTime = element('section', {}, chartPlace, notes, element('h2', {}, 'Membership changes'), changes);
const main = element(
  'main',
  { hidden: '' },
  element('header', {}, name, status, element('div', { class: 'actions' }, ...buttons.map(({ button }) => button))),
  ...[subtitle, notice, reason, figures, pastNote, overTime],
);
document.body.append(main);
let draw: ReturnType<typeof historyChart> | undefined;

function show(page: HistoryPage): void {
  editor.setState({ cluster: page.cluster, groupId: page.groupId });
  fill(name, page.groupId);
  fill(status, page.status);
  status.dataset.tone = page.tone;
  fill(subtitle, page.subtitle);
  fill(notice, page.notice);
  fill(pastNote, page.pastNote);
  fill(reason, page.reason);
  for (const { action, button } of buttons) button.hidden = !page.actions[action];
  fill(
    figures,
    ...page.figures.map(([name, value]) => element('div', {}, element('dt', {}, name), element('dd', {}, value))),
  );
  fill(notes, ...page.notes.map((text) => element('li', {}, text)));
  const listed = page.history.events
    .toReversed()
    .map(({ at, text }) => element('li', {}, element('time', {}, timeText(at)), ' ', element('span', {}, text)));
  fill(changes, ...(listed.length > 0 ? listed : [element('li', { class: 'quiet' }, 'None seen so far.')]));
  main.hidden = false;
  overTime.hidden = page.history.samples.length === 0;
  if (!overTime.hidden) (draw ??= historyChart(chartPlace))(page.history);
}

window.addEventListener('message', ({ data, origin }: MessageEvent<HistoryPage>) => {
  if (origin === window.origin) show(data);
});
editor.postMessage('ready');
